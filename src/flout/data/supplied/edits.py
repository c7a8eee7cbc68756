"""An exported table of wordings, in which a user has edited or struck some rewrites."""

from collections import defaultdict
from typing import NamedTuple

from flout.config.files import TableFile
from flout.data.readers.formulas import as_written
from flout.data.readers.row import Row
from flout.data.readers.table import Layout, read_table
from flout.errors import refuse

LAYOUT = Layout(("question_id", "arm", "modified_question"), ("generated", "strike"), aliases=())
_KEPT, _STRUCK = ("", "false", "no", "n", "0"), ("true", "yes", "y", "1", "x")


class Edit(NamedTuple):
    text: str | None
    """None for a strike."""
    generated: str | None
    """What the generator had written at the time of the export."""


def read(source: TableFile) -> dict[str, dict[str, Edit]]:
    """By arm and question id. Rows that are as they were exported are left out."""
    found: dict[str, dict[str, Edit]] = defaultdict(dict)
    problems = []
    for row in read_table(source, LAYOUT).rows:
        try:
            arm, key = (
                as_written(row.value(name, required=True)) for name in ("arm", "question_id")
            )
            edit = _edit(row)
            is_edit = edit.text is None or edit.text != edit.generated
            if is_edit and found[arm].setdefault(key, edit) != edit:
                raise ValueError(f"question {key} has another edit for {arm} in an earlier row")
        except ValueError as error:
            problems.append(f"{row.place}: {error}")
    refuse(f"{source.path} has faults", problems)
    return dict(found)


def _edit(row: Row) -> Edit:
    if (strike := row.value("strike").lower()) not in (*_KEPT, *_STRUCK):
        raise ValueError(f"`strike` is '{strike}'; write yes or x, or leave it empty")
    text, generated = (
        as_written(row.question(name)) if row.text(name) else None
        for name in ("modified_question", "generated")
    )
    return Edit(None if strike in _STRUCK else text, generated)
