"""The replies that this job has used, stored or new: what the study's cost is summed from."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from flout.errors import damaged, writing_to

FORMAT = 1
FIELDS = ("input_tokens", "output_tokens", "cost_usd")

_used: dict[str, dict[str, list[Any]]] = {}


def note(model: str, key: str, usage: Mapping[str, Any]) -> None:
    _used.setdefault(model, {})[key] = [usage.get(field) for field in FIELDS]


def write(path: Path) -> None:
    with writing_to(path):
        path.write_text(json.dumps({"format": FORMAT, "replies": _used}))


def read(path: Path) -> dict[str, dict[str, list[Any]]]:
    """By model and reply key, the values of `FIELDS`."""
    try:
        return dict(json.loads(path.read_bytes())["replies"])
    except (ValueError, KeyError, TypeError):
        raise damaged(path) from None
