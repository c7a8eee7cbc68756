"""A user's own rewrites."""

from typing import NamedTuple

from flout.config.files import TableFile
from flout.errors import refuse
from flout.readers.row import Row
from flout.readers.table import Layout, read_table

LAYOUT = Layout(("question_id", "modifier", "modified_question"), ("category",))


class Rewrite(NamedTuple):
    text: str
    category: str
    place: str


class OwnRewrites(NamedTuple):
    by_modifier: dict[str, dict[str, Rewrite]]
    notes: list[str]


def rewrite_of(row: Row) -> Rewrite:
    return Rewrite(row.question("modified_question"), row.text("category"), row.place)


def read(source: TableFile) -> OwnRewrites:
    table = read_table(source, LAYOUT)
    by_modifier: dict[str, dict[str, Rewrite]] = {}
    problems = []
    for row in table.rows:
        try:
            key, modifier = (
                row.value("question_id", required=True),
                row.text("modifier", required=True),
            )
            rewrite = rewrite_of(row)
            if (
                earlier := by_modifier.setdefault(modifier, {}).setdefault(key, rewrite)
            ) != rewrite:
                raise ValueError(
                    f"duplicate of {earlier.place}: question {key}, modifier {modifier}"
                )
        except ValueError as error:
            problems.append(f"{row.place}: {error}")
    refuse(f"{source.path} has faults", problems)
    return OwnRewrites(by_modifier, table.notes)
