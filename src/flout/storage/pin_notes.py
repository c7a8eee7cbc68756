"""Carrying a pin's commits over a rerun of its job.

Snakemake deletes a job's output first, so the commits are noted elsewhere when the run starts. The
job uses up its note. A pin that the user deleted has none, and so moves on to the latest commit.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from flout.storage.fingerprints import SCRATCH, read_json, write_json
from flout.storage.hashing import digest


def revision_name(model_id: str, revision: str | None) -> str:
    return f"{model_id}@{revision or 'main'}"


def note_for(pin: Path) -> Path:
    return SCRATCH / "pins" / f"{digest(pin.as_posix())[:16]}.json"


def hand_over(jobs: Iterable[tuple[Path, Path]]) -> None:
    """For the settings and the pin of each pinning job that is about to run."""
    for settings, pin in jobs:
        content, earlier = read_json(pin) or {}, read_json(settings)
        if "resolved" in content:
            write_json(content["resolved"], note_for(pin))
        elif content and earlier and pin.stat().st_mtime >= settings.stat().st_mtime:
            write_json(dict(_of_first_release(earlier, content)), note_for(pin))


def take_back(pins: Iterable[Path]) -> None:
    """After a failed run: drop the notes of jobs that never started."""
    for pin in pins:
        if "resolved" in (read_json(pin) or {}):
            note_for(pin).unlink(missing_ok=True)


def _of_first_release(
    settings: Mapping[str, Any], pin: Mapping[str, Any]
) -> Iterator[tuple[str, str]]:
    """Its pins do not say what was asked for, but the settings beside them do."""
    first = settings.get("judge") or settings.get("model")
    for asked, found in [(first, pin), (settings.get("second"), pin.get("second"))]:
        if asked and found:
            asked, found = asked.get("model", {}).get("config", asked), found.get("pin", found)
            if base := found.get("base"):
                asked, found = {"id": base["id"]}, base
            if re.fullmatch("[0-9a-f]{40}", found.get("revision") or ""):
                yield revision_name(asked["id"], asked.get("revision")), found["revision"]
