"""Names that were typed in more than one way."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from flout.data.readers.row import Row


def unify(rows: Sequence[Row], columns: Sequence[str]) -> list[str]:
    """Give names that differ only in case, spacing or a full stop one spelling, and say so."""
    cells = [(row, one) for row in rows for one in columns if isinstance(row.cells.get(one), str)]
    counts = Counter(row.cells[column] for row, column in cells)
    usual: dict[str, str] = {}
    spelling = {
        name: usual.setdefault(_plain(name), name)
        for name in sorted(counts, key=lambda name: (-counts[name], name != _plain(name)))
    }
    for row, column in cells:
        row.cells[column] = spelling[row.cells[column]]
    return [
        f"Warning: '{name}' is taken to be '{same}'."
        for name, same in spelling.items()
        if name.strip() != same.strip()
    ]


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
