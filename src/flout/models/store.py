"""The reply store: append-only JSON Lines, one file per writer, one folder per model identity.

No file has two writers and none is ever rewritten, which is what makes it safe on NFS.
"""

import json
import logging
import os
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from flout.errors import DataError
from flout.hashing import digest
from flout.models.types import Reply, Request

log = logging.getLogger(__name__)

FORMAT = 1
SECONDS_BETWEEN_SYNCS = 1


class Store:
    def __init__(self, root: Path, identity: Mapping[str, Any]) -> None:
        self._identity = dict(identity)
        self._identity_hash = digest(self._identity)
        self._folder = root / self._identity_hash[:16]
        self._own_file: Path | None = None
        self._bytes_read: dict[Path, int] = {}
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

    def refresh(self) -> None:
        """Read what any writer has added since the last call."""
        for path in sorted(self._folder.glob("*.jsonl")):
            with path.open("rb") as file:
                file.seek(self._bytes_read.get(path, 0))
                for line in file:
                    if not line.endswith(b"\n"):
                        break  # Torn by a kill, or still being written.
                    self._take(line, path)
                    self._bytes_read[path] = self._bytes_read.get(path, 0) + len(line)

    @contextmanager
    def writing(self) -> Iterator[Callable[[Request, Reply], None]]:
        """Give a function that saves a reply. Once it returns, a kill cannot lose that reply."""
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._own_file or self._folder / f"{time.time_ns()}-{uuid.uuid4().hex}.jsonl"
        self._own_file = None  # After a failure the file may end in half a record: leave it.
        with path.open("ab") as file:
            synced = time.monotonic()

            def save(request: Request, reply: Reply) -> None:
                nonlocal synced
                record = {
                    "format": FORMAT,
                    "key": self.key(request),
                    "time_ns": time.time_ns(),
                    "model": self._identity,
                    "request": _described(request),
                    "reply": asdict(reply),
                }
                file.write(json.dumps(record).encode() + b"\n")
                file.flush()
                if time.monotonic() - synced >= SECONDS_BETWEEN_SYNCS:
                    os.fsync(file.fileno())
                    synced = time.monotonic()

            try:
                yield save
            finally:
                os.fsync(file.fileno())
        self._own_file = path

    def _take(self, line: bytes, path: Path) -> None:
        try:
            record = json.loads(line)
            if record["format"] > FORMAT:
                raise DataError(
                    f"{path} holds replies in format {record['format']}, written by a newer "
                    f"flout; this one reads up to format {FORMAT}. Upgrade flout."
                )
            key, reply = str(record["key"]), Reply(**record["reply"])
            order = (int(record["time_ns"]), path.name)
        except (ValueError, KeyError, TypeError):
            log.warning("Skipping a damaged record in %s; its request is asked again.", path)
            return
        if key not in self._earliest or order < self._earliest[key][0]:
            self._earliest[key] = (order, reply)


def _described(request: Request) -> dict[str, Any]:
    return {
        "prompt": request.prompt,
        "image_sha256": request.image.sha256 if request.image else None,
        "max_tokens": request.max_tokens,
        "index": request.index,
    }
