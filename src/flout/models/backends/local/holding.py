"""The prefixes of the latest images, kept from one call of a model to the next."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

from flout.models.backends.local.features import Start


class Held:
    def __init__(self, most_images: int, most_bytes: float) -> None:
        self._most_images, self._most_bytes = most_images, most_bytes
        self._sized: dict[Start, tuple[Any, int]] = {}
        self._lock = threading.Lock()

    def among(self, starts: Sequence[Start]) -> dict[Start, Any]:
        with self._lock:
            return {one: self._sized[one][0] for one in starts if one in self._sized}

    def add(self, sized: Mapping[Start, tuple[Any, int]]) -> None:
        """Each prefix comes with its bytes. Those that were used longest ago make room."""
        with self._lock:
            for start, one in sized.items():
                self._sized.pop(start, None)
                self._sized[start] = one
            while self._sized and self._is_full():
                del self._sized[next(iter(self._sized))]

    def clear(self) -> None:
        with self._lock:
            self._sized.clear()

    def _is_full(self) -> bool:
        images = {one.hashes for one in self._sized} - {()}
        taken = sum(size for _, size in self._sized.values())
        return len(images) > self._most_images or taken > self._most_bytes
