"""VLMEvalKit's table of predictions, before or after its scoring."""

import re
from pathlib import Path

from flout.config.files import TableFile
from flout.data.readers.row import Row
from flout.data.readers.table import Layout, read_table
from flout.data.runs.result import Result
from flout.data.supplied.choices import LETTER_COLUMNS, parts_of
from flout.errors import refuse

LAYOUT = Layout(
    ("index", "question", "answers", "prediction"),
    ("hit", "score", "image_id", "image_path", "question_id", "arm", "answer_type"),
    LETTER_COLUMNS,
)
FAILURE = "Failed to obtain answer"
_TRUTHS = {"true": "1", "false": "0"}


def read(path: Path) -> list[Result]:
    found, problems = [], []
    for row in read_table(TableFile(path=path), LAYOUT).rows:
        try:
            found.append(_result(row))
        except ValueError as error:
            problems.append(f"{row.place}: {error}")
    refuse(f"{path} has faults", problems)
    return [one for one in found if not one.reply.startswith(FAILURE)]


def _result(row: Row) -> Result:
    parts, arm = parts_of(row), row.text("arm")
    score = "" if arm else (row.value("hit") or row.value("score")).lower()
    if not re.fullmatch(r"|true|false|\d+(\.\d+)?(e[+-]?\d+)?", score):
        raise ValueError(f"its score is '{score[:40]}', not a number")
    return Result(
        # VLMEvalKit's own tables may have a `question_id` too, which need not be a key.
        row.value("question_id" if arm else "index", required=True),
        parts.stem if parts else row.value("question", required=True),
        tuple(row.values("answers")),
        row.reply("prediction") or "",
        float(_TRUTHS.get(score, score)) if score else None,
        parts.choices if parts else (),
        row.value("image_id") or row.text("image_path"),
        arm,
        row.text("answer_type") if arm else "",
    )
