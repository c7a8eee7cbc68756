"""Append-only JSON Lines in a folder, one file per writer.

No file has two writers and none is ever rewritten, which is what makes it safe on NFS.
"""

import json
import os
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from flout.errors import DataError, writing_to

Record = dict[str, Any]
T = TypeVar("T")


class Journal:
    def __init__(self, folder: Path, holds: str, version: int) -> None:
        self.folder, self._holds, self._version = folder, holds, version
        self._own_file: Path | None = None
        self._bytes_read: dict[Path, int] = {}

    def files(self) -> list[Path]:
        return sorted(self.folder.glob("[!.]*.jsonl"))

    def read(
        self, take: Callable[[Record, Path], None], damaged: Callable[[Path], None] | None = None
    ) -> None:
        """Pass on what any writer has added since the last call. Damage is an error by default."""
        for path in self.files():
            with path.open("rb") as file:
                file.seek(self._bytes_read.get(path, 0))
                for line in file:
                    if not line.endswith(b"\n"):
                        break  # Torn by a kill, or still being written.
                    try:
                        if line.strip():
                            take(self._record(line, path), path)
                    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                        if damaged is None:
                            raise DataError(
                                f"{path} has a damaged line, which starts {line[:60]!r}. Restore "
                                "the file from a backup, or remove that line, and run again."
                            ) from None
                        damaged(path)
                    self._bytes_read[path] = self._bytes_read.get(path, 0) + len(line)

    def _record(self, line: bytes, path: Path) -> Record:
        record: Record = json.loads(line)
        if record["format"] > self._version:
            raise DataError(
                f"{path} holds {self._holds} in format {record['format']}, written by a newer "
                f"flout; this one reads up to format {self._version}. Upgrade flout."
            )
        return record

    def append(self, records: Iterable[Mapping[str, Any]], *, sync: bool = True) -> None:
        """Once this returns, the records are on disk. Without `sync`, safe from a kill only."""
        if records := list(records):
            with self.writing(float("inf"), sync=sync) as write:
                for record in records:
                    write(record)

    @contextmanager
    def writing(
        self, seconds_between_syncs: float, *, sync: bool = True
    ) -> Iterator[Callable[[Mapping[str, Any]], None]]:
        """Give a function that adds a record. Once it returns, a kill cannot lose that record."""
        is_new = self._own_file is None
        path = self._own_file or self.folder / f"{time.time_ns()}-{uuid.uuid4().hex}.jsonl"
        self._own_file = None  # After a failure the file may end in half a record: leave it.
        with writing_to(path):
            self.folder.mkdir(parents=True, exist_ok=True)
        with writing_to(path), path.open("ab") as file:
            if is_new:
                _sync_names(self.folder)
            synced = time.monotonic()

            def write(record: Mapping[str, Any]) -> None:
                nonlocal synced
                stamp = {"format": self._version, "time_ns": time.time_ns()}
                file.write(json.dumps(stamp | dict(record)).encode() + b"\n")
                file.flush()
                if time.monotonic() - synced >= seconds_between_syncs:
                    os.fsync(file.fileno())
                    synced = time.monotonic()

            try:
                yield write
            finally:
                if sync:
                    os.fsync(file.fileno())
        self._own_file = path


def _sync_names(folder: Path) -> None:
    """Or a power cut could leave the new file's content on disk without its name."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def checked(value: T, kind: Any) -> T:
    """For reading a record: a value of another type is damage, which must not surface later."""
    if not isinstance(value, kind):
        raise TypeError(value)
    return value
