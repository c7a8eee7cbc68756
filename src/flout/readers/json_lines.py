"""JSON Lines, or one JSON list of objects."""

from collections.abc import Collection
from pathlib import Path

from flout.errors import refuse
from flout.readers.grid import Grid, header_key
from flout.readers.text import parse_json, read_text


def read(path: Path, wanted: Collection[str], sheet: str | None) -> Grid:
    text = read_text(path)
    if text.lstrip().startswith("["):
        records = list(enumerate(parse_json(text, path), start=1))
    else:
        # Not `splitlines`, which also splits at characters that a JSON string may hold.
        lines = enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), start=1)
        records = [(n, parse_json(line, path, n)) for n, line in lines if line.strip()]
    keyed, problems = [], []
    for number, record in records:
        if not isinstance(record, dict):
            problems.append(f"row {number}: expected an object in curly brackets")
        elif len(cells := {header_key(key): value for key, value in record.items()}) < len(record):
            problems.append(f"row {number}: two keys differ only in case or spacing")
        else:
            keyed.append((number, cells))
    refuse(f"{path} cannot be read", problems)
    header = list(dict.fromkeys(key for _, cells in keyed for key in cells))
    return Grid(header, [(number, list(map(cells.get, header))) for number, cells in keyed])
