"""xlsx workbooks. A cell is read as the spreadsheet shows it, where that can be known."""

import datetime
import re
import warnings
from collections.abc import Collection, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from flout import limits
from flout.data.readers.grid import Grid, Line, Unreadable, find_header
from flout.errors import DataError, suggest

_FORMULA = Unreadable("is a formula with no saved value; save the file from a spreadsheet")


def read(
    path: Path, wanted: Collection[str], sheet: str | None, encoding: str | None = None
) -> Grid:
    sheets = _sheets(path, formulas=True)
    if sheet is not None and sheet not in sheets:
        raise DataError(f"{path} has no sheet '{sheet}'. {suggest(sheet, sheets)}")
    headers = {name: find_header(sheets[name], wanted) for name in ([sheet] if sheet else sheets)}
    most = max(matches for matches, _ in headers.values())
    name, *others = [name for name, (matches, _) in headers.items() if matches == most]
    if others and most:
        raise DataError(
            f"{path}: the sheets {', '.join([name, *others])} all hold such a table. "
            "Choose one with `sheet`."
        )
    lines = sheets[name]
    if any(cell is _FORMULA for _, cells in lines for cell in cells):
        lines = _with_results(lines, _sheets(path, formulas=False)[name])
    lines = lines[headers[name][1] :]
    width = max((len(cells) for _, cells in lines), default=0)
    if width * len(lines) > limits.SHEET_CELLS:
        raise DataError(
            f"{path} spans {width:,} columns and {len(lines):,} rows; the limit is "
            f"{limits.SHEET_CELLS:,} cells."
        )
    full = [(number, [*cells, *[None] * (width - len(cells))]) for number, cells in lines]
    return Grid(full[0][1] if full else [], full[1:])


def _with_results(lines: list[Line], results: list[Line]) -> list[Line]:
    saved = dict(results)
    return [
        (
            number,
            [old if new is None else new for old, new in zip_longest(cells, saved.get(number, ()))],
        )
        for number, cells in lines
    ]


def _sheets(path: Path, *, formulas: bool) -> dict[str, list[Line]]:
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            limits.check_archive(ZipFile(file), path)
            sheets = {}
            for sheet in load_workbook(file, read_only=True, data_only=not formulas).worksheets:
                # Some tools declare a wrong size, which would cut rows off.
                sheet.reset_dimensions()
                sheets[sheet.title] = list(_filled_rows(sheet, path))
            return sheets
    except (OSError, BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise DataError(f"{path} is not a readable xlsx workbook: {error}") from None


def _filled_rows(sheet: Any, path: Path) -> Iterator[Line]:
    """Each up to its last value. A stray cell far out must not make every row that wide."""
    held = 0
    for number, row in enumerate(sheet.iter_rows(), start=1):
        width = next((n for n in range(len(row), 0, -1) if row[n - 1].value is not None), 0)
        held += width
        if width > limits.COLUMNS or held > limits.SHEET_CELLS:
            raise DataError(
                f"{path}: sheet '{sheet.title}' has a value in cell {row[width - 1].coordinate}; "
                f"the limits are {limits.COLUMNS:,} columns and {limits.SHEET_CELLS:,} cells."
            )
        if width:
            yield number, list(map(_shown, row[:width]))


def _shown(cell: Any) -> Any:
    value = cell.value
    if cell.data_type == "f":
        return _FORMULA
    if cell.data_type == "e":
        return Unreadable(f"is the spreadsheet error {value}")
    if isinstance(value, datetime.time):
        return f"{value.hour}:{value:%M}" + (f":{value:%S}" if value.second else "")
    if isinstance(value, datetime.date | datetime.timedelta):
        return Unreadable(f"was turned into a date ({value}); format it as text and type it again")
    if type(value) in (int, float):
        if re.fullmatch("00+", cell.number_format) and value == int(value):
            return str(int(value)).zfill(len(cell.number_format))
        if cell.number_format.endswith("%"):
            return f"{100 * value:.10g}%"
    return unescape(value) if isinstance(value, str) else value
