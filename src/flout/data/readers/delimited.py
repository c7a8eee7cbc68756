"""CSV and TSV. The delimiter is the one under which a row holds the expected column names."""

import csv
import io
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path

from flout import limits
from flout.data.readers.grid import TITLE_ROWS, Grid, Line, find_header
from flout.data.readers.text import read_text
from flout.errors import DataError

DELIMITERS = ",;\t|"


def read(
    path: Path, wanted: Collection[str], sheet: str | None, encoding: str | None = None
) -> Grid:
    text = read_text(path, encoding)
    csv.field_size_limit(max(len(text), csv.field_size_limit()))

    def header(delimiter: str) -> tuple[int, int, int]:
        top = list(islice(_lines(text, delimiter, path, strict=False), TITLE_ROWS))
        matches, index = find_header(top, wanted)
        return matches, len(top[index][1]) if top else 0, index

    delimiter = max(DELIMITERS, key=lambda one: header(one)[:2])
    _, width, start = header(delimiter)
    limits.check_columns(width, path)
    if delimiter == "\t" and _is_unquoted(text, width, start, path):
        lines = _plain_lines(text, delimiter)[start:]
    else:
        lines = list(_lines(text, delimiter, path, strict=True))[start:]
    if not lines:
        return Grid([], [])
    names = lines[0][1]
    # Some tools end every row with a delimiter. In a single row, that is a cell pushed along.
    beyond = {tuple(cells[len(names) :]) for _, cells in lines[1:] if any(cells)}
    padding = beyond.pop() if len(beyond) == 1 and not any(*beyond) else ()
    notes = [
        f"Warning: in {path.name}, row {number}, a quoted cell holds what looks like a row of its "
        "own. If it is one, a quotation mark is not closed."
        for number, cells in lines
        if width > 2 and _swallows_a_row(cells, delimiter, width)
    ]
    return Grid([*names, *padding], lines[1:], delimiter == ";", notes[:1])


def _is_unquoted(text: str, width: int, start: int, path: Path) -> bool:
    """Many tools join cells with tabs and quote nothing. Then each line is a whole row."""
    plain = _plain_lines(text, "\t")[start:] if '"' in text else []
    if {len(cells) for _, cells in plain if any(map(str.strip, cells))} != {width}:
        return False
    try:
        quoted = list(_lines(text, "\t", path, strict=True))[start:]
    except DataError:
        return True
    return any("\t" in cell for _, cells in quoted for cell in cells)


def _plain_lines(text: str, delimiter: str) -> list[Line]:
    rows = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, quoting=csv.QUOTE_NONE)
    return list(enumerate(rows, start=1))


def _swallows_a_row(cells: Sequence[str], delimiter: str, width: int) -> bool:
    lines = delimiter.join(cells).split("\n")
    return len(lines) > 1 and all(line.count(delimiter) == width - 1 for line in lines)


def _lines(text: str, delimiter: str, path: Path, *, strict: bool) -> Iterator[Line]:
    """Numbered as a spreadsheet shows them: a line break inside quotes starts no new row."""
    rows = csv.reader(
        io.StringIO(text, newline=None), delimiter=delimiter, strict=strict, skipinitialspace=True
    )
    number = 0
    try:
        for number, cells in enumerate(rows, start=1):
            yield number, cells
    except csv.Error as error:
        raise DataError(
            f"{path}, row {number + 1}: a quotation mark is not closed, or text follows it "
            f"({error}). Put the whole cell in quotes, and double the quotes inside it."
        ) from None
