"""The `python` backend: a user's function, `answer(prompt, image) -> str`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from flout import registry
from flout.config.models import OtherModel
from flout.data.images import ImageRef
from flout.errors import PluginError
from flout.models import function_identity
from flout.models.types import Pin, Reply, Request
from flout.storage.fingerprints import changed_during_the_run
from flout.workspace import Workspace


def pin(config: OtherModel) -> Pin:
    """The content of its code, and `revision`."""
    return Pin(function_identity.code_revision(config))


def identity(config: OtherModel, pinned: Pin) -> dict[str, Any]:
    # A job runs in the study's directory.
    return function_identity.identity(config, pinned.revision, Workspace())


def load(config: OtherModel, pinned: Pin) -> "Function":
    if pin(config) != pinned:
        raise changed_during_the_run(config.id)
    return Function(config)


class Function:
    def __init__(self, config: OtherModel) -> None:
        self._config = config
        if not callable(answer := registry.MODELS.load_entry(config.id)):
            raise PluginError(f"{config.id} is not a function.")
        registry.check_call(answer, "prompt", "image", **config.options)

    def replies(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        # Found anew, which puts its own modules back in place if another plug-in has run since.
        answer = registry.MODELS.load_entry(self._config.id)
        opened = lru_cache(1)(ImageRef.open)
        for request in sorted(requests, key=lambda one: one.image.sha256 if one.image else ""):
            # A copy, since a function may resize its image in place.
            image = opened(request.image).copy() if request.image else None
            with registry.plugin_errors():
                text = answer(request.prompt, image, **self._config.options)
            if not isinstance(text, str):
                raise PluginError(
                    f"{self._config.id} returned {type(text).__name__}, not text, for the prompt "
                    f"{request.prompt[:80]!r}."
                )
            version = self._config.revision or ""
            yield request, Reply.of(text, cut_off=False, model_version=version)
