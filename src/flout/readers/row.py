"""One row of a user's table, and its cells as the values that they stand for."""

import json
import math
import re
import unicodedata
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from flout import limits
from flout.readers.grid import Unreadable

_STRAY = re.compile(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]")
_WHOLE = re.compile(r"(-?\d+)\.0+")
_DECIMAL_COMMA = re.compile(r"-?\d+,\d\d?")


class Row(NamedTuple):
    """A method raises `ValueError`, with the cause, for a cell that it cannot convert."""

    file: Path
    number: int
    cells: dict[str, Any]
    decimal_comma: bool = False

    @property
    def place(self) -> str:
        return f"{self.file.name}, row {self.number}"

    def text(self, column: str, *, required: bool = False) -> str:
        """The cell as it was typed. `None`, `NA` and `007` are text like any other."""
        return as_text(self.cells.get(column), column, required=required)

    def value(self, column: str, *, required: bool = False) -> str:
        """An id or an answer, which a spreadsheet may have turned from 2 into 2.0."""
        text = self.text(column, required=required)
        if self.decimal_comma and _DECIMAL_COMMA.fullmatch(text):
            text = text.replace(",", ".")
        return _whole(text)

    def question(self, column: str) -> str:
        return as_question(self.cells.get(column), column)

    def values(self, column: str) -> list[str]:
        """One value, or a list of values or of `{answer: ...}`, also when written out as text."""
        items = self.cells.get(column)
        if not isinstance(items, list):
            text = self.value(column)
            items = _parse_list(text, column) if text.startswith("[") else [text] if text else []
        return [
            _whole(as_text(one.get("answer") if isinstance(one, dict) else one, column, True))
            for one in items
        ]


def as_text(cell: object, column: str, required: bool = False) -> str:
    if type(cell) is int:
        return str(cell)
    if isinstance(cell, str):
        text = unicodedata.normalize("NFC", cell).replace("\r\n", "\n").strip()
    elif cell is None or (isinstance(cell, float) and math.isnan(cell)):
        text = ""
    elif isinstance(cell, int | float | Decimal):
        text = _whole(str(cell).lower())
    else:
        cause = cell.cause if isinstance(cell, Unreadable) else "is neither text nor a number"
        raise ValueError(f"`{column}` {cause}")
    if required and not text:
        raise ValueError(f"`{column}` is missing or empty")
    if stray := _STRAY.search(text):
        raise ValueError(f"`{column}` holds the stray character {stray[0]!r}")
    return text


def as_question(cell: object, column: str) -> str:
    text = " ".join(as_text(cell, column, required=True).split())
    if len(text) > limits.QUESTION_LENGTH:
        raise ValueError(
            f"`{column}` has {len(text):,} characters; the limit is {limits.QUESTION_LENGTH:,}"
        )
    return text


def _whole(text: str) -> str:
    return whole[1] if (whole := _WHOLE.fullmatch(text)) else text


def _parse_list(text: str, column: str) -> list[Any]:
    """YAML's plainest loader takes Python's quotes too, and leaves every item as text."""
    with suppress(ValueError, RecursionError):
        return list(json.loads(text))
    with suppress(yaml.YAMLError, RecursionError):
        if isinstance(items := yaml.load(text, yaml.BaseLoader), list):
            return items
    raise ValueError(f'`{column}` starts with [ but is not a list such as ["red", "dark red"]')
