"""The backends that are reached over HTTP. They differ only in their module in `providers/`."""

from importlib import import_module
from typing import Any

from flout import registry
from flout.config.models import HostedModel
from flout.errors import ModelError
from flout.hashing import digest
from flout.models.orders import FOLDER, Orders
from flout.models.store import STORE, Store
from flout.models.types import Backend, Pin

IMAGES_HELD = None
PROBE_TOKENS = None


def pin(config: HostedModel) -> Pin:
    """A provider has no revision to fix in advance. Each reply says which version gave it."""
    return Pin()


def identity(config: HostedModel, pin: Pin) -> dict[str, Any]:
    return {
        "backend": config.backend,
        "address": config.base_url,
        "id": config.id,
        "options": config.options,
    }


def load(config: HostedModel, pin: Pin) -> Backend:
    try:
        from flout.models.backends.hosted.ways import Hosted

        provider = import_module(registry.PROVIDERS[config.backend])
    except ImportError as error:
        raise ModelError(
            f"The {config.backend} backend needs {error.name}: install flout with its `hosted` "
            "extra."
        ) from error
    described = identity(config, pin)
    return Hosted(
        config, provider, Orders(FOLDER / digest(described)[:16]), Store(STORE, described)
    )
