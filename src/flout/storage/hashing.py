"""Hashes that are the same in every process and on every machine."""

import hashlib
import json
from pathlib import Path

_ENCODER = json.JSONEncoder(sort_keys=True, separators=(",", ":"))


def digest(*parts: object) -> str:
    """SHA-256 of JSON values. Reply keys are made with it, so its output must never change."""
    text = _ENCODER.encode(parts)
    return hashlib.sha256(text.encode()).hexdigest()


def number(*parts: object) -> int:
    """A 64-bit number, for seeded choices that do not depend on row order."""
    return int(digest(*parts)[:16], 16)


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def folder_files(folder: Path) -> list[Path]:
    """The files that make up a folder's content: all but hidden ones, such as `.git`."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    )
