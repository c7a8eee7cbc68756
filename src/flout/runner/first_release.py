"""Saving the first release's checkpoints before a rerun deletes them.

They do not say what they were trained on. So each is set aside with the files that it was made
from, and `training/checkpoints.py` works out its key from those.
"""

from pathlib import Path
from typing import Any

from flout.config import earlier_defaults
from flout.storage.atomic import copy_atomically
from flout.storage.fingerprints import read_json
from flout.storage.hashing import digest
from flout.study import path_safe
from flout.workspace import Workspace


def set_aside_checkpoints(workspace: Workspace) -> None:
    earlier_defaults.keep_note(workspace)
    results = workspace.directory / "results"
    # Later releases have the model's name in this path too, so only the first one's match.
    for path in (results / "settings/train").glob("*/*/*.json"):
        settings = read_json(path) or {}
        folder = workspace.first_release_checkpoints / digest(settings)[:16]
        if settings and not folder.exists():
            copy_atomically({"settings.json": path} | _finished(results, path, settings), folder)


def _finished(results: Path, settings_file: Path, settings: dict[str, Any]) -> dict[str, Path]:
    """The checkpoint and its inputs; nothing if it is unfinished, or older than they are."""
    recipe, sampler, seed = settings_file.with_suffix("").parts[-3:]
    model, sample = path_safe(settings["model"]["name"]), f"train-{sampler}"
    inputs = {
        "base.json": results / f"pins/models/{model}.json",
        "sample.parquet": results / f"samples/{sample}.parquet",
    }
    verified = read_json(results / f"settings/verify/{sample}.json") or {}
    for number, arm in enumerate(verified.get("arms", []) if recipe == "augmented" else []):
        name = f"{sample}/{'/'.join(map(path_safe, arm))}.parquet"
        inputs[f"rewrites/{number:04}"] = results / "perturbations" / name
        inputs[f"verdicts/{number:04}"] = results / "verification" / name
    branch = f"checkpoints/{model}/{recipe}/{sampler}/{seed}"
    written_last = results / f"pins/{branch}.json"
    try:
        newest = max(path.stat().st_mtime for path in [settings_file, *inputs.values()])
        if newest > written_last.stat().st_mtime or (recipe == "augmented" and not verified):
            return {}
        return inputs | {f"checkpoint/{one.name}": one for one in (results / branch).iterdir()}
    except FileNotFoundError:
        return {}
