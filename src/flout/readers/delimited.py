"""CSV and TSV. The delimiter is the one under which a row holds the expected column names."""

import csv
import io
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from flout.errors import DataError
from flout.readers.grid import TITLE_ROWS, Grid, Line, find_header
from flout.readers.text import read_text

DELIMITERS = ",;\t|"


def read(path: Path, wanted: Collection[str], sheet: str | None) -> Grid:
    text = read_text(path)
    csv.field_size_limit(max(len(text), csv.field_size_limit()))

    def header(delimiter: str) -> tuple[int, int, int]:
        top = list(islice(_lines(text, delimiter, path, strict=False), TITLE_ROWS))
        matches, index = find_header(top, wanted)
        return matches, len(top[index][1]) if top else 0, index

    delimiter = max(DELIMITERS, key=lambda one: header(one)[:2])
    lines = list(_lines(text, delimiter, path, strict=True))[header(delimiter)[2] :]
    if not lines:
        return Grid([], [])
    names = lines[0][1]
    # Some tools end every row with a delimiter. In a single row, that is a cell pushed along.
    beyond = {tuple(cells[len(names) :]) for _, cells in lines[1:] if any(cells)}
    padding = beyond.pop() if len(beyond) == 1 and not any(*beyond) else ()
    return Grid([*names, *padding], lines[1:], decimal_comma=delimiter == ";")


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
