"""The replies that this job has used, stored or new: what the study's cost is summed from."""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from flout.errors import damaged, writing_to

FORMAT = 2
FIELDS = ("input_tokens", "output_tokens", "cost_usd", "cache_read_tokens")

_used: dict[str, dict[str, list[Any]]] = {}


def note(model: str, key: str, usage: Mapping[str, Any]) -> None:
    _used.setdefault(model, {})[key] = [usage.get(field) for field in FIELDS]


def cost_usd() -> float:
    """Of those whose price is known."""
    place = FIELDS.index("cost_usd")
    each = {key: one[place] or 0 for replies in _used.values() for key, one in replies.items()}
    return math.fsum(each.values())


def write(path: Path) -> None:
    with writing_to(path):
        path.write_text(json.dumps({"format": FORMAT, "replies": _used}))


def read(path: Path) -> dict[str, dict[str, list[Any]]]:
    """By model and reply key, the values of `FIELDS`."""
    try:
        used = json.loads(path.read_bytes())["replies"]
        return {
            model: {key: complete(values) for key, values in replies.items()}
            for model, replies in used.items()
        }
    except (ValueError, KeyError, TypeError, AttributeError):
        raise damaged(path) from None


def complete(values: Sequence[Any]) -> list[Any]:
    """Format 1 has no cached tokens."""
    return [*values, *[None] * (len(FIELDS) - len(values))]
