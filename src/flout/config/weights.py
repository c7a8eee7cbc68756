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


def with_revision(entry: Mapping[str, Any], revision: str) -> dict[str, Any]:
    """For `--revision`, which vouches for its own line alone. Later runs have to check."""
    check = {"check_weights": True} if entry.get("backend") in UNVERSIONED else {}
    return {**entry, "revision": revision} | ({} if "check_weights" in entry else check)
