"""JSON Lines, or one JSON document: a list of objects, or objects under their ids."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from flout import limits
from flout.data.readers.grid import Grid, header_key
from flout.data.readers.text import parse_json, read_text
from flout.errors import DataError, refuse


def read(
    path: Path, wanted: Collection[str], sheet: str | None, encoding: str | None = None
) -> Grid:
    text = read_text(path, encoding).removeprefix("\ufeff")
    # Not `splitlines`, which also splits at characters that a JSON string may hold.
    lines = [(n, line) for n, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()]
    if len(lines) > 1 and re.fullmatch(r"\s*\{.*\}\s*", lines[0][1], re.DOTALL):
        records = [(n, parse_json(line, path, n)) for n, line in lines]
    else:
        listed = _records(parse_json(text, path), wanted, path) if lines else []
        records = list(enumerate(listed, start=1))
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
    limits.check_columns(len(header), path)
    return Grid(header, [(number, list(map(cells.get, header))) for number, cells in keyed])


def _records(document: Any, wanted: Collection[str], path: Path) -> list[Any]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    if len(set(wanted) & set(map(header_key, document))) > 1:
        if all(isinstance(one, dict) for one in values):
            raise DataError(
                f"{path} has an object for each column. Write one for each row, as pandas does "
                "with `orient='records'`."
            )
        return [document]
    if values and all(isinstance(one, dict) for one in values):
        return [
            one if "question_id" in map(header_key, one) else {"question_id": key, **one}
            for key, one in document.items()
        ]
    lists = [one for one in values if isinstance(one, list) and one and isinstance(one[0], dict)]
    return lists[0] if len(lists) == 1 else [document]
