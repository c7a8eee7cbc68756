"""Saving the first release's checkpoints before a rerun deletes them.

They do not say what they were trained on. So each is set aside with the files that it was made
from, and `training/checkpoints.py` works out its key from those.
"""

from pathlib import Path
from typing import Any

from flout.storage.atomic import copy_atomically
from flout.storage.fingerprints import read_json
from flout.storage.hashing import digest
from flout.study import path_safe

SET_ASIDE = Path("cache/checkpoints/first-release")
_RESULTS = Path("results")


def set_aside_checkpoints() -> None:
    for path in (_RESULTS / "settings/train").glob("*/*/*.json"):
        settings = read_json(path) or {}
        folder = SET_ASIDE / digest(settings)[:16]
        if settings and "stored" not in settings and not folder.exists():
            copy_atomically({"settings.json": path} | _finished(path, settings), folder)


def _finished(settings_file: Path, settings: dict[str, Any]) -> dict[str, Path]:
    """The checkpoint and its inputs; nothing if it is unfinished, or older than they are."""
    recipe, sampler, seed = settings_file.with_suffix("").parts[-3:]
    model, sample = path_safe(settings["model"]["name"]), f"train-{sampler}"
    inputs = {
        "base.json": _RESULTS / f"pins/models/{model}.json",
        "sample.parquet": _RESULTS / f"samples/{sample}.parquet",
    }
    verified = read_json(_RESULTS / f"settings/verify/{sample}.json") or {}
    for number, arm in enumerate(verified.get("arms", []) if recipe == "augmented" else []):
        name = f"{sample}/{'/'.join(map(path_safe, arm))}.parquet"
        inputs[f"rewrites/{number:04}"] = _RESULTS / "perturbations" / name
        inputs[f"verdicts/{number:04}"] = _RESULTS / "verification" / name
    branch = f"checkpoints/{model}/{recipe}/{sampler}/{seed}"
    written_last = _RESULTS / f"pins/{branch}.json"
    try:
        newest = max(path.stat().st_mtime for path in [settings_file, *inputs.values()])
        if newest > written_last.stat().st_mtime or (recipe == "augmented" and not verified):
            return {}
        return inputs | {f"checkpoint/{one.name}": one for one in (_RESULTS / branch).iterdir()}
    except FileNotFoundError:
        return {}
