"""Text and JSON files, in the encodings that people save them in."""

import json
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from flout.errors import DataError

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error


def read_text(path: Path) -> str:
    found = from_bytes(
        read_bytes(path), cp_isolation=ENCODINGS, threshold=1e9, preemptive_behaviour=False
    )
    # Text that is valid UTF-8 is UTF-8, however odd it looks.
    best = next((one for one in found if "utf_8" in one.could_be_from_charset), found.best())
    if best is None or "\0" in (text := str(best)):
        raise DataError(
            f"{path} is not text in UTF-8, UTF-16 or Windows-1252, or it holds NUL characters. "
            "Save it as UTF-8."
        )
    return text


def parse_json(content: bytes | str, path: Path, first_line: int = 1) -> Any:
    """Bytes may be UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    try:
        return json.loads(content)
    except UnicodeDecodeError as error:
        raise DataError(
            f"{path} is not Unicode text (byte {error.start}). Save it as UTF-8."
        ) from None
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise DataError(
            f"{path} is not valid JSON: {error.msg} at line {line}, column {error.colno}."
        ) from None
