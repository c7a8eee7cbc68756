"""Text and JSON files, in the encodings that people save them in."""

import json
import re
from pathlib import Path
from typing import Any

from flout.errors import DataError

ENCODINGS = ["utf-8", "windows-1252"]
"""Tried in this order on a file without a byte order mark."""


class Numeral(str):
    """A JSON number with a point or an exponent, as it was typed."""


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error


def read_text(path: Path, encoding: str | None = None) -> str:
    from bs4.dammit import UnicodeDammit  # Every command imports this module, and few read a text.

    expected = [encoding] if encoding else ENCODINGS
    found = UnicodeDammit(read_bytes(path), user_encodings=expected)
    # Where none of those fits, the library goes on to guess, and a guess may be wrong.
    is_expected = re.match(
        f"utf|{re.escape(expected[-1].lower())}", found.original_encoding or "utf"
    )
    if found.markup and (not is_expected or found.contains_replacement_characters):
        raise DataError(
            f"{path} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. Save it as "
            "UTF-8, or name its code page under `encoding`."
        )
    return found.unicode_markup or ""


def parse_json(content: bytes | str, path: Path, first_line: int = 1) -> Any:
    """Bytes may be UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    try:
        return json.loads(content, parse_float=Numeral)
    except UnicodeDecodeError as error:
        raise DataError(
            f"{path} is not Unicode text (byte {error.start}). Save it as UTF-8."
        ) from None
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise DataError(
            f"{path} is not valid JSON: {error.msg} at line {line}, column {error.colno}."
        ) from None
    except RecursionError:
        raise DataError(f"{path} is nested too deeply; the limit is about 900 levels.") from None
    except ValueError:
        raise DataError(f"{path} holds a number of over 4,300 digits. Put it in quotes.") from None
