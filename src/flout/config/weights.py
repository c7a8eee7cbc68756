"""Which models can get new weights without any change that flout could see."""

from collections.abc import Mapping
from typing import Any

from flout.config.models import LocalModel, ModelConfig

UNVERSIONED = ("openai-compatible", "python")
"""A provider names the version that replied. These backends do not."""


def hides_its_weights(model: ModelConfig) -> bool:
    """A `revision` is the user's own word, unless `check_weights` says otherwise."""
    if isinstance(model, LocalModel) or model.backend not in UNVERSIONED:
        return False
    return not model.revision if model.check_weights is None else model.check_weights


def setting_for_line(entry: Mapping[str, Any], revision: str | None) -> dict[str, Any]:
    """What a line of `flout measure` sets. Its `--revision` vouches for that line alone."""
    if revision is not None:
        is_unversioned = entry.get("backend") in UNVERSIONED
        return {"revision": revision} | ({"check_weights": False} if is_unversioned else {})
    was_vouched_for = entry.get("revision") and entry.get("check_weights") is False
    return {"check_weights": True} if was_vouched_for else {}
