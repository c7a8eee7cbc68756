"""Hashes of files, remembered so that a dry run does not read gigabytes again."""

import json
import time
from pathlib import Path

from flout.atomic import write_atomically
from flout.hashing import file_digest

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
            stat = path.stat()
            # Tools can set a file's mtime back, but not its ctime.
            signature = [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino]
            known = self._known.get(str(path))
            if known and known["signature"] == signature:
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
