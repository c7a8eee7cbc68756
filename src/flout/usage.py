"""The replies that this job has used, stored or new: what the study's cost is summed from."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

FORMAT = 1
FIELDS = ("input_tokens", "output_tokens", "cost_usd")

_used: dict[str, dict[str, list[Any]]] = {}


def note(model: str, key: str, usage: Mapping[str, Any]) -> None:
    _used.setdefault(model, {})[key] = [usage.get(field) for field in FIELDS]


def write(path: Path) -> None:
    path.write_text(json.dumps({"format": FORMAT, "replies": _used}))


def read(path: Path) -> dict[str, dict[str, list[Any]]]:
    """By model and reply key, the values of `FIELDS`."""
    return dict(json.loads(path.read_bytes())["replies"])
