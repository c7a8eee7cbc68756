"""One resizing and one encoding of each image, whatever the architecture.

The processor and the model run as they always do. Only the first time do their image processor and
image encoder really work: from then on, those two give what they gave before.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, partial, wraps
from itertools import count
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import torch
from PIL.Image import Image
from transformers import BatchFeature

from flout.data.images import ImageRef
from flout.models.backends.local import features
from flout.models.backends.local.devices import for_inputs
from flout.models.backends.local.features import Flat
from flout.models.backends.local.transformers_internals import image_encoders

Handler = Callable[[Callable[[], Any], Any], Any]
"""It gets the call that was meant, ready to be made, and that call's arguments."""

RESIZING: ContextVar[tuple[Handler, ...]] = ContextVar("resizing", default=())
ENCODING: ContextVar[tuple[Handler, ...]] = ContextVar("encoding", default=())
"""Each thread has its own, since others may be running the same model on other images."""

_BEFORE_PROJECTION = ("last_hidden_state", "hidden_states", "attentions")


def intercept(model: Any, processor: Any) -> None:
    """Once for a model. It changes nothing until `handled` is used."""
    _intercept(processor.image_processor, "preprocess", RESIZING)
    for owner, name in image_encoders(model):
        _intercept(owner, name, ENCODING)


def _intercept(owner: Any, name: str, handlers: ContextVar[tuple[Handler, ...]]) -> None:
    @wraps(function := getattr(owner, name))
    def call(*given: Any, **named: Any) -> Any:
        if not (now := handlers.get()):
            return function(*given, **named)
        token = handlers.set(now[:-1])
        try:
            return now[-1](partial(call, *given, **named), (given, named))
        finally:
            handlers.reset(token)

    setattr(owner, name, call)


@contextmanager
def handled(handlers: ContextVar[tuple[Handler, ...]], handler: Handler) -> Iterator[None]:
    token = handlers.set((*handlers.get(), handler))
    try:
        yield
    finally:
        handlers.reset(token)


class Seen:
    """What became of one conversation's images."""

    def __init__(self, images: Sequence[ImageRef], library: "Library") -> None:
        self.images, self._library, self._lock = images, library, threading.Lock()
        stored = features.stored(images, library.folder)
        self._resized: list[Flat] = stored.get("resized", [])
        self._encoded = [one.to(library.device) for one in stored.get("encoded", [])]

    @cached_property
    def _pixels(self) -> list[Image]:
        return [one.open() for one in self.images]

    def processed(self, process: Callable[[list[Image]], Any]) -> Any:
        """`process` calls the model's processor. Any thread may do this."""
        calls = count()

        def resize(call: Callable[[], Any], _: Any) -> Any:
            if (number := next(calls)) == len(self._resized):
                found = call()
                self._resized.append(Flat.of(found if torch.is_tensor(found) else dict(found)))
            found = self._resized[number].value()
            return found if torch.is_tensor(found) else BatchFeature(found)

        if not self.images:
            return process([])
        with self._lock, handled(RESIZING, resize):
            return features.processed(self.images, process, self._pixels)

    @contextmanager
    def encoding(self) -> Iterator[None]:
        """Around whatever may call the image encoder."""
        calls, known = count(), len(self._encoded)

        def encode(call: Callable[[], Any], _: Any) -> Any:
            if (number := next(calls)) == len(self._encoded):
                flat = Flat.of(call())
                self._encoded.append(flat.without(self._library.is_spare))
            return self._encoded[number].value()

        with handled(ENCODING, encode):
            yield
        if len(self._encoded) > known:
            with self._lock:
                self._resized = [one.without(_is_pixels) for one in self._resized]
            found = {"resized": self._resized, "encoded": self._encoded}
            features.store(self.images, found, self._library.folder, self._library.limit_mb)


class Library:
    """A model's images: on disk, and in memory for as long as anything needs them."""

    def __init__(self, model: Any, folder: Path | None, limit_mb: int | None = None) -> None:
        self.folder, self.limit_mb = folder, limit_mb
        self.device: torch.device = for_inputs(model)
        self._is_projected = all(name != "forward" for _, name in image_encoders(model))
        self._seen: WeakValueDictionary[tuple[str, ...], Seen] = WeakValueDictionary()
        self._lock = threading.Lock()

    def seen(self, images: Sequence[ImageRef]) -> Seen:
        key = tuple(one.sha256 for one in images)
        with self._lock:
            if (found := self._seen.get(key)) is None:
                found = self._seen[key] = Seen(images, self)
        return found

    def is_spare(self, name: str, names: Sequence[str]) -> bool:
        """The text model gets the projected features. Those before them are many times larger."""
        return self._is_projected and "pooler_output" in names and name in _BEFORE_PROJECTION


def _is_pixels(name: str, _: Sequence[str]) -> bool:
    """Idefics' image processor gives them bare."""
    return "pixel" in name or name in ("", "image_patches", "flattened_patches")
