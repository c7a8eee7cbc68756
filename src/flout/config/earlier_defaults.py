"""The defaults under which an earlier release trained a study's checkpoints.

A checkpoint is found by its examples and by its base's settings. The examples come from generators
and verifiers, so a new default for any of these models would train every checkpoint again.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from flout.config.adapters import DESCRIPTION, WEIGHTS
from flout.config.models import TILING_SWITCHES, HostedModel, LocalModel, ModelConfig
from flout.config.schema import Config
from flout.config.verifiers import verifier_of
from flout.errors import ConfigError, damaged
from flout.storage.fingerprints import read_json, write_json
from flout.workspace import Workspace

FORMAT = 1
Note = dict[str, Any]
"""Under `tiling`: each model that training's steps had asked, with the value that it had."""


def kept(config: Config, given: Mapping[str, Any], directory: Path) -> Config:
    """With the earlier default for each key that the entries in `given` leave open."""
    note = _note(Workspace(directory))
    if note is None or config.is_recorded:
        return config
    earlier, names = note["tiling"], _behind_training(config)
    # A model that joined later has no checkpoint to keep. Without records, any may have one.
    names = {one for one in names if one in earlier or not earlier or one == config.train.model}
    models = {one: _as_before(config.models[one], given[one], earlier.get(one)) for one in names}
    return config.model_copy(update={"models": config.models | models})


def keep_note(workspace: Workspace) -> None:
    """Before any job: a run replaces the files by which an earlier release's study is known."""
    if not _path(workspace).exists() and (note := _note(workspace)):
        write_json(note, _path(workspace))


def _behind_training(config: Config) -> set[str]:
    names = {config.train.model}
    held_out = config.train.held_out or (config.generators[-1] if config.generators[1:] else None)
    writers = [one for one in config.model_generators if one != held_out]
    for writer in writers if "augmented" in config.train.recipes else ():
        names.add(writer)
        with suppress(ConfigError):  # Such a study has no table 5, and says so when asked for it.
            names |= set() if config.verification.by == "none" else {verifier_of(writer, config)}
    return names


def _as_before(model: ModelConfig, entry: Mapping[str, Any], tiling: bool | None) -> ModelConfig:
    if isinstance(model, HostedModel) and model.backend == "openai-compatible":
        return model.model_copy(update={"options": {"temperature": None} | model.options})
    if not isinstance(model, LocalModel) or model.image_processor_kwargs.keys() & TILING_SWITCHES:
        return model
    if "tiling" not in entry:
        return model.model_copy(update={"tiling": False})
    # `true` used to mean what `always` does.
    return model.model_copy(update={"tiling": "always"}) if tiling and model.tiling else model


def _path(workspace: Workspace) -> Path:
    return workspace.checkpoints / "earlier-release.json"


def _note(workspace: Workspace) -> Note | None:
    path = _path(workspace)
    if not path.exists():
        is_earlier = _has_earlier_training(workspace)
        return {"format": FORMAT, "tiling": _recorded_tiling(workspace)} if is_earlier else None
    note = read_json(path) or {}
    if note.get("format", FORMAT) > FORMAT:
        raise ConfigError(f"{path} was written by a newer flout. Upgrade flout.")
    if not isinstance(note.get("tiling"), dict):
        raise damaged(path)
    return note


def _has_earlier_training(workspace: Workspace) -> bool:
    """This release notes the tiling beside all that it trains."""
    files = [
        *workspace.training_states.glob("*/state-*.safetensors"),
        *workspace.checkpoints.glob(f"[!.]*/{WEIGHTS}"),
        *workspace.first_release_checkpoints.glob(f"[!.]*/checkpoint/{WEIGHTS}"),
        *workspace.directory.glob(f"results/checkpoints/*/*/*/*/{DESCRIPTION}"),
    ]
    return any("tiling" not in (read_json(one.with_name(DESCRIPTION)) or {}) for one in files)


def _recorded_tiling(workspace: Workspace) -> dict[str, bool | None]:
    settings, found = workspace.directory / "results/settings", {}
    for pattern in ("rewrite/train-*/*.json", "verify_by_model/train-*/*.json", "train/**/*.json"):
        for path in settings.glob(pattern):
            for value in (read_json(path) or {}).values():
                if isinstance(value, dict) and {"name", "config"} <= value.keys():
                    found[value["name"]] = value["config"].get("tiling")
    return found
