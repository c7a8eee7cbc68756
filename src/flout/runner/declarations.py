"""What a rule says about its step. `rules/` is written in these terms."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from flout.config.models import ModelConfig
from flout.data.readers.text import read_text
from flout.errors import ConfigError, DataError
from flout.registry import PACKAGE, Parts
from flout.runner.events import Stage as Stage
from flout.runner.locations import BUDGET_VARIABLE


@dataclass(frozen=True)
class Ask:
    """A param: a model that the step asks. The script gets it as a `Model`.

    `Needs` gives the pin, conda env and resources that go with it.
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


@dataclass(frozen=True)
class Part:
    """A param: the name of a sampler, perturbation or other part, whose code the step runs."""

    parts: Parts | Mapping[str, str] = field(repr=False, hash=False)
    name: str


@dataclass(frozen=True)
class Files:
    """A param: files outside `results/` that the step reads. The script gets their hashes."""

    key: str
    """The config key to name if one is missing."""
    paths: Iterable[Path]


class Earlier(str):
    """An input that has to exist, but whose change is no reason to run again."""


class Keyed(list[str]):
    """An input or output that the script gets as a mapping. Snakemake takes only lists of paths."""

    def __init__(self, paths: Mapping[Any, Any] | None) -> None:
        self.paths = for_script(paths)
        super().__init__(leaves(self.paths))


def for_script(paths: Any) -> Any:
    """With the mapping, or None, in place of each `Keyed`."""
    if isinstance(paths, Mapping):
        return {key: for_script(inner) for key, inner in paths.items()}
    return paths.paths if isinstance(paths, Keyed) else paths


def script(name: str) -> str:
    """A step's command. The variables come from `shell_prefix`, so a new cap reruns nothing."""
    run = f'python "$FLOUT_SCRIPTS"/run_step.py "$FLOUT_SCRIPTS"/{name}.py'
    return f"{run} {{input.settings:q}} {{log:q}} ${BUDGET_VARIABLE}"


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


NOTHING = Keyed(None)
"""An input that this study does not have. The script gets None."""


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
    if own is None:
        return (PACKAGE / "prompts" / f"{name}.jinja").read_text(encoding="utf-8")
    try:
        return read_text(own)
    except DataError as error:
        raise ConfigError(f"{key}: {error}") from None
