"""What a rule says about its step. `rules/` is written in these terms."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from flout.config.models import ModelConfig
from flout.data.readers.text import read_text
from flout.errors import ConfigError, DataError
from flout.registry import PACKAGE, Parts

_WILDCARD = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Ask:
    """A param: a model that the step asks. The script gets it as a `Model`.

    From it follow the job's pin, conda env and resources, its backend's code, and its estimate.
    """

    label: str | None = None
    """The model's name in the config; None if the study has no such model."""
    wildcard: str | None = None
    """Or the wildcard that names it."""
    ignoring: tuple[str, ...] = ("answer",)
    """Keys of the model that make no difference to this step."""
    has_retries: bool = True
    is_pinned: bool = True
    """False if the step has the model's pin by other means."""
    memory_factor: int = 1


class Part(NamedTuple):
    """A param: the name of a sampler, perturbation or other part, whose code the step runs."""

    parts: Parts | Mapping[str, str]
    name: str


class Files(NamedTuple):
    """A param: files outside `results/` that the step reads. The script gets their hashes."""

    key: str
    """The config key to name if one is missing."""
    paths: Iterable[Path]


class Earlier(str):
    """An input that has to exist, but whose change is no reason to run again."""


@dataclass(frozen=True)
class Rule:
    """Inputs and outputs are paths, or lists and mappings of them. An input or a param may also be
    a function of the job's wildcards."""

    name: str
    script: Path
    inputs: Mapping[str, Any]
    outputs: Mapping[str, Any]
    params: Mapping[str, Any]
    constraints: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def wildcards(self) -> list[str]:
        return _WILDCARD.findall(next(leaves(self.outputs)))

    @property
    def step_name(self) -> str:
        """A pattern such as `answer/{model}/{shard}`, which also names the log and the settings."""
        return "/".join([self.name, *(f"{{{name}}}" for name in self.wildcards)])

    @property
    def asks(self) -> list[Ask]:
        return [one for one in leaves(self.params) if isinstance(one, Ask)]

    def constraint(self, wildcard: str) -> str:
        return self.constraints.get(wildcard, "[^/]+")

    def match(self, path: str) -> dict[str, str] | None:
        """The wildcards under which this rule writes the path, if it does."""
        found = next(filter(None, (pattern.fullmatch(path) for pattern in self._patterns)), None)
        return found.groupdict() if found else None

    @cached_property
    def _patterns(self) -> list[re.Pattern[str]]:
        def pattern(output: str) -> str:
            parts = _WILDCARD.split(output)
            return "".join(
                f"(?P<{part}>{self.constraint(part)})" if place % 2 else re.escape(part)
                for place, part in enumerate(parts)
            )

        return [re.compile(pattern(output)) for output in leaves(self.outputs)]


def leaves(value: Any) -> Iterator[Any]:
    """All that nested lists and mappings hold."""
    if isinstance(value, Mapping | list):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from leaves(inner)
    elif value is not None:
        yield value


def mapped(change: Callable[[Any], Any], value: Any) -> Any:
    """The same lists and mappings, with each of their leaves changed."""
    if isinstance(value, Mapping):
        return {key: mapped(change, inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [mapped(change, inner) for inner in value]
    return None if value is None else change(value)


def model_settings(label: str, config: ModelConfig, *ignoring: str) -> dict[str, Any]:
    # A job has to know whether the user chose this limit, or flout did.
    unset = {"budget_tokens"} - config.model_fields_set
    return {
        "name": label,
        "config": config.model_dump(mode="json", exclude={"resources", *unset, *ignoring}),
    }


def any_of(names: Iterable[str]) -> str:
    """A wildcard constraint."""
    return "|".join(map(re.escape, names)) or "(?!)"


def template(name: str, own: Path | str | None = None, key: str = "") -> str:
    """A prompt's text: the user's own from the config's `key`, or else flout's."""
    if isinstance(own, str):
        return own
    try:
        return read_text(own or PACKAGE / "prompts" / f"{name}.jinja")
    except DataError as error:
        raise ConfigError(f"{key}: {error}") from None
