"""The samples that lmms-eval writes with --log_samples."""

from pathlib import Path
from typing import Any

from flout.config.files import TableFile
from flout.data.readers.row import Row
from flout.data.readers.table import Layout, read_table
from flout.data.readers.text import Numeral
from flout.data.runs.result import Result
from flout.errors import refuse
from flout.formats.choices import split

LAYOUT = Layout(("doc_id", "target", "filtered_resps"), ("input", "input_media"), ".+", aliases=())
_NO_METRICS = {*LAYOUT.required, *LAYOUT.optional, "doc", "resps", "token_counts"}


def read(path: Path) -> list[Result]:
    found, problems = [], []
    for row in read_table(TableFile(path=path), LAYOUT).rows:
        try:
            found.append(_result(row))
        except (ValueError, KeyError) as error:
            problems.append(f"{row.place}: {error}")
    refuse(f"{path} has faults", problems)
    return found


def _result(row: Row) -> Result:
    answers, reply = tuple(row.values("target")), row.reply("filtered_resps") or ""
    if isinstance(own := row.cells.get("flout"), dict):
        known = {name: own[name] for name in ("arm", "answer_type")}
        texts = own["question_id"], own["question"], answers, reply
        return Result(*texts, None, tuple(own["choices"]), own["image_id"], **known)
    question, media = row.text("input"), row.cells.get("input_media")
    parts = split(question)
    return Result(
        row.value("doc_id", required=True),
        parts.stem if parts else question,
        answers,
        reply,
        _score(row),
        parts.choices if parts else (),
        str(media[0]) if isinstance(media, list) and media else "",
    )


def _score(row: Row) -> float | None:
    """Its one metric, which is a number or an object with a `score`. Of several, none is chosen."""
    metrics = (
        one for name, one in row.cells.items() if name not in _NO_METRICS and "hash" not in name
    )
    scores = {_number(one.get("score") if isinstance(one, dict) else one) for one in metrics} - {
        None
    }
    return scores.pop() if len(scores) == 1 else None


def _number(value: Any) -> float | None:
    return float(value) if isinstance(value, int | Numeral) else None
