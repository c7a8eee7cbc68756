"""The `python` backend: a user's function, `answer(prompt, image)` or `answer(messages)`."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from flout import registry
from flout.config.models import OtherModel
from flout.data.images import ImageRef
from flout.errors import PluginError
from flout.models import function_identity
from flout.models.conversation import EVERYTHING, Takes
from flout.models.types import Pin, Reply, Request
from flout.storage.fingerprints import changed_during_the_run
from flout.workspace import Workspace


def pin(config: OtherModel) -> Pin:
    """The content of its code, and `revision`."""
    return Pin(function_identity.code_revision(config))


def identity(config: OtherModel, pinned: Pin) -> dict[str, Any]:
    # A job runs in the study's directory.
    return function_identity.identity(config, pinned.revision, Workspace())


def takes(config: OtherModel, pinned: Pin) -> Takes:
    return EVERYTHING if _takes_messages(registry.MODELS.load_entry(config.id)) else Takes()


def _takes_messages(answer: Any) -> bool:
    with suppress(TypeError, ValueError):  # It is no function, or has no signature.
        return "messages" in inspect.signature(answer).parameters
    return False


def load(config: OtherModel, pinned: Pin) -> "Function":
    if pin(config) != pinned:
        raise changed_during_the_run(config.id)
    return Function(config)


class Function:
    images_at_once = 4

    def __init__(self, config: OtherModel) -> None:
        self._config, self._decoded = config, lru_cache(self.images_at_once)(ImageRef.open)
        if not callable(answer := registry.MODELS.load_entry(config.id)):
            raise PluginError(f"{config.id} is not a function.")
        self._takes_messages = _takes_messages(answer)
        if self._takes_messages:
            registry.check_call(answer, messages=[], **config.options)
        else:
            registry.check_call(answer, "prompt", "image", **config.options)

    def replies(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        # Found anew, which puts its own modules back in place if another plug-in has run since.
        answer = registry.MODELS.load_entry(self._config.id)
        options = self._config.options

        def opened(image: ImageRef) -> Any:
            return self._decoded(image).copy()  # A function may resize its image in place.

        for request in sorted(requests, key=lambda one: [image.sha256 for image in one.images]):
            if self._takes_messages:
                call = partial(answer, messages=_messages(request, opened))
            else:
                call = partial(answer, request.prompt, request.image and opened(request.image))
            with registry.plugin_errors():
                text = call(**options)
            if not isinstance(text, str):
                raise PluginError(
                    f"{self._config.id} returned {type(text).__name__}, not text, for the prompt "
                    f"{request.prompt[:80]!r}."
                )
            version = self._config.revision or ""
            yield request, Reply.of(text, cut_off=False, model_version=version)


def _messages(request: Request, opened: Callable[[ImageRef], Any]) -> list[dict[str, Any]]:
    system = [{"role": "system", "content": [request.system]}] if request.system else []
    return system + [
        {"role": role, "content": [one if isinstance(one, str) else opened(one) for one in parts]}
        for role, parts in request.turns
    ]
