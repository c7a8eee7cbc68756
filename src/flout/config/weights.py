"""Which models can get new weights without any change that flout could see."""

from flout.config.models import ModelConfig


def hides_its_weights(model: ModelConfig) -> bool:
    """A provider names the version that replied, and a `revision` is the user's own word."""
    return model.backend in ("openai-compatible", "python") and not model.revision
