"""What every file format is first read into: numbered rows of cells under a header."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

TITLE_ROWS = 50
"""How far down a header is looked for."""
LONGEST_HEADER = 1_000
"""Any cell of those rows is tried as one, and may be an image in base64."""

Line = tuple[int, Sequence[Any]]


class Unreadable(NamedTuple):
    """A cell whose content is lost. That is an error only in a column that is used."""

    cause: str


class Embedded(NamedTuple):
    """An image inside a parquet file."""

    sha256: str


class Grid(NamedTuple):
    header: Sequence[Any]
    lines: Iterable[Line]
    decimal_comma: bool = False
    notes: Sequence[str] = ()


def header_key(name: object) -> str:
    """`Question ID ` and `question_id` are the same header."""
    text = unicodedata.normalize(
        "NFKC", "" if name is None else str(name)[:LONGEST_HEADER]
    ).casefold()
    return re.sub(r"[\s_-]+", "_", re.sub("[\ufeff\u200b]", "", text).strip())


def find_header(lines: Sequence[Line], wanted: Collection[str]) -> tuple[int, int]:
    """How many of the `wanted` keys the likeliest header has, and its index in `lines`."""
    keys = [set(map(header_key, cells)) - {""} for _, cells in lines[:TITLE_ROWS]]
    counts = [len(one & set(wanted)) for one in keys]
    if not any(counts):
        return 0, max(range(len(keys)), key=lambda index: len(keys[index]), default=0)
    return max(counts), counts.index(max(counts))
