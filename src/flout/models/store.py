"""The reply store: a journal for each model identity."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from flout.hashing import digest
from flout.journal import Journal, Record
from flout.models.types import Reply, Request

log = logging.getLogger(__name__)

FORMAT = 1
STORE = Path("cache/replies")
SECONDS_BETWEEN_SYNCS = 1


class Store:
    def __init__(self, root: Path, identity: Mapping[str, Any]) -> None:
        self._identity = dict(identity)
        self._identity_hash = digest(self._identity)
        self._journal = Journal(root / self._identity_hash[:16], "replies", FORMAT)
        self._earliest: dict[str, tuple[tuple[int, str], Reply]] = {}

    def key(self, request: Request) -> str:
        return digest(self._identity_hash, _described(request))

    def get(self, key: str) -> Reply | None:
        found = self._earliest.get(key)
        return found[1] if found else None

    def versions(self) -> Counter[str]:
        """How many stored replies each version of the model gave."""
        replies = (reply for _, reply in self._earliest.values())
        return Counter(reply.model_version for reply in replies if reply.model_version)

    def mean_output_tokens(self) -> float | None:
        counts = [reply.usage.get("output_tokens") for _, reply in self._earliest.values()]
        known = [count for count in counts if count is not None]
        return sum(known) / len(known) if known else None

    def refresh(self) -> None:
        """Read what any writer has added since the last call."""
        self._journal.read(self._take, _skip)

    @contextmanager
    def writing(self) -> Iterator[Callable[[Request, Reply], None]]:
        """Give a function that saves a reply. Once it returns, a kill cannot lose that reply."""
        with self._journal.writing(SECONDS_BETWEEN_SYNCS) as write:
            yield lambda request, reply: write(
                {
                    "key": self.key(request),
                    "model": self._identity,
                    "request": _described(request),
                    "reply": asdict(reply),
                }
            )

    def _take(self, record: Record, path: Path) -> None:
        key, reply = str(record["key"]), Reply(**record["reply"])
        order = (int(record["time_ns"]), path.name)
        if key not in self._earliest or order < self._earliest[key][0]:
            self._earliest[key] = (order, reply)


def _skip(path: Path) -> None:
    log.warning("Skipping a damaged record in %s; its request is asked again.", path)


def _described(request: Request) -> dict[str, Any]:
    return {
        "prompt": request.prompt,
        "image_sha256": request.image.sha256 if request.image else None,
        "max_tokens": request.max_tokens,
        "index": request.index,
    }
