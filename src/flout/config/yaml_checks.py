"""What YAML's loaders let pass without a word, though it changes what the user wrote."""

from collections.abc import Iterator
from pathlib import Path

import yaml

from flout import limits
from flout.errors import ConfigError, listing

_TEXT_KEYS = ("id", "revision", "completion_code", "no_task_code")


def check(path: Path) -> None:
    """A file that is no YAML at all is left to its loader, which has the better message."""
    try:
        root = yaml.compose(path.read_bytes(), yaml.SafeLoader)
    except yaml.YAMLError:
        return
    except RecursionError:
        raise ConfigError(f"{path} is nested too deeply.") from None
    problems: list[str] = []
    waiting, seen = [root], 0
    while waiting:
        if (seen := seen + 1) > limits.CONFIG_VALUES:
            raise ConfigError(f"{path} has over {limits.CONFIG_VALUES:,} values, the limit.")
        node = waiting.pop()
        if isinstance(node, yaml.MappingNode):
            problems += _problems(node)
            waiting += [value for _, value in node.value]
        elif isinstance(node, yaml.SequenceNode):
            waiting += node.value
    if problems:
        raise ConfigError(listing(f"{path} is ambiguous", dict.fromkeys(problems)))


def _problems(mapping: yaml.MappingNode) -> Iterator[str]:
    lines: dict[str, int] = {}
    for key, value in mapping.value:
        line = key.start_mark.line + 1
        if not isinstance(key, yaml.ScalarNode) or key.value == "<<":
            continue
        if key.value in lines:
            yield f"line {line}: `{key.value}` is also set in line {lines[key.value]}. Keep one."
        lines[key.value] = line
        is_number = value.tag.endswith((":int", ":float"))
        if (
            is_number
            and key.value in _TEXT_KEYS
            and str(yaml.safe_load(value.value)) != value.value
        ):
            yield f"line {line}: YAML would change `{key.value}: {value.value}`. Put it in quotes."
