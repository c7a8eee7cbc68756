"""Hashes of files, remembered so that a dry run does not read gigabytes again."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from flout.errors import DataError
from flout.storage.atomic import write_atomically
from flout.storage.hashing import file_digest

SCRATCH = Path(".snakemake/flout")
FINGERPRINTS = SCRATCH / "fingerprints.json"
SETTLED_NS = 2 * 10**9
"""A file changed more recently could change again within the same tick of the disk's clock."""


class Fingerprints:
    def __init__(self, memory: Path) -> None:
        self._memory = memory
        self._known = read_json(memory) or {}
        self._changed = False

    def of(self, path: Path) -> str | None:
        """The hash of the file's content, or None if it cannot be read."""
        try:
            stat, signature = path.stat(), _signature(path)
            known = self._known.get(str(path))
            if isinstance(known, dict) and known.get("signature") == signature:
                return str(known["sha256"])
            sha256 = file_digest(path)
        except OSError:
            return None
        if time.time_ns() - stat.st_ctime_ns > SETTLED_NS:
            self._known[str(path)] = {"signature": signature, "sha256": sha256}
            self._changed = True
        return sha256

    def save(self) -> None:
        if self._changed:
            write_json(self._known, self._memory)
            self._changed = False


def _signature(path: Path) -> list[int]:
    stat = path.stat()
    # Tools can set a file's mtime back, but not its ctime.
    return [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino]


@contextmanager
def unchanged(files: Mapping[str, str | None]) -> Iterator[None]:
    """Fail unless the files have these hashes throughout.

    Else a job could read other data than its settings name, and its output would pass for current
    whenever the first data came back.
    """
    fingerprints = Fingerprints(FINGERPRINTS) if files else None

    def signatures() -> dict[str, list[int]]:
        for name, sha256 in files.items():
            if fingerprints and fingerprints.of(Path(name)) != sha256:
                raise changed_during_the_run(name)
        return {name: _signature(Path(name)) for name in files}

    before = signatures()
    yield
    for name, signature in signatures().items():
        if signature != before[name]:
            raise changed_during_the_run(name)


def same_files(files: Mapping[str, str | None], found: Iterable[Path]) -> None:
    """For a folder or a pattern, which can gain a file in mid-run."""
    for name in set(map(str, found)) - set(files):
        raise changed_during_the_run(name)


def changed_during_the_run(name: str) -> DataError:
    return DataError(f"{name} changed during the run. Run again.")


def read_json(path: Path) -> dict | None:
    """None for a file that is absent or damaged: these files can all be made again."""
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return content if isinstance(content, dict) else None


def write_json(content: object, path: Path) -> None:
    """Atomically, since several Snakemake processes may share the folder."""
    write_atomically(json.dumps(content, indent=1).encode() + b"\n", path)
