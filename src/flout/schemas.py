"""The declared columns of every parquet artifact, checked when it is written."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pandera.pandas import Check, Column, DataFrameSchema

from flout.answers import ANSWER_TYPES
from flout.errors import DataError
from flout.study import GROUPS

FORMAT = 1
FORMAT_KEY = b"flout_format"

REPLY_STATUSES = ("ok", "refused", "truncated", "empty", "missing")
VERDICTS = ("accepted", "rejected", "pending", "unchecked")
FINDINGS = ("true", "absent_object", "untrue", "changes_answer", "uncheckable", "no_verdict")


def _text(*allowed: str, nullable: bool = False) -> Column:
    return Column(pd.StringDtype(na_value=float("nan")), _among(allowed), nullable=nullable)


def _each_text(*names: str) -> dict[str, Column]:
    return {name: _text() for name in names}


def _among(allowed: tuple[str, ...]) -> list[Check]:
    return [Check.isin(allowed)] if allowed else []


def _texts() -> Column:
    return Column(object, Check(lambda texts: len(texts) > 0, element_wise=True))


def _flag(default: bool | None = None) -> Column:
    """Not NumPy's `bool`, to which a missing value is true."""
    return Column("boolean", default=default)


def _figure(low: float = float("-inf"), high: float = float("inf")) -> Column:
    return Column("float64", Check.in_range(low, high), nullable=True)


def _schema(unique: list[str], columns: Mapping[str, Column]) -> DataFrameSchema:
    return DataFrameSchema(dict(columns), unique=unique, strict=True, coerce=True)


_QUESTION = {
    "question_id": _text(),
    "image_id": _text(),
    "image": _text(),
    "question": _text(),
    "answers": _texts(),
    "majority_answers": _texts(),
    "answer_type": _text(*ANSWER_TYPES),
    "question_type": _text(),
    "group": _text(*GROUPS),
}
USAGE = {
    "input_tokens": Column("Int64", nullable=True),
    "output_tokens": Column("Int64", nullable=True),
    "cost_usd": _figure(0),
}
_PREDICTION = {
    "question_id": _text(),
    "arm": _text(),
    "wording": _text(),
    "reply": _text(),
    "status": _text(*REPLY_STATUSES),
    "cut_off": _flag(),
    "model_version": _text(),
    **USAGE,
}
_CELL_NAME = ["group", "model", "generator", "modifier"]
_UP_TO_TESTS = {
    **_each_text(*_CELL_NAME),
    "n": Column("int64"),
    "images": Column("int64"),
    "original": _figure(0, 10),
    "modified": _figure(0, 10),
    "drop_pct": _figure(high=100),
    "ci_low": _figure(high=100),
    "ci_high": _figure(high=100),
    "lost": Column("Int64", nullable=True),
    "gained": Column("Int64", nullable=True),
    "test": _text(),
    "p": _figure(0, 1),
    "p_clustered": _figure(0, 1),
}
_AFTER_TESTS = {
    "judge": _text(nullable=True),
    "verified_by": _text(),
    "reason": _text(nullable=True),
    "vqa_original": _figure(0, 1),
    "vqa_modified": _figure(0, 1),
    "vqa_drop_pct": _figure(high=100),
    "second_judge_drop_pct": _figure(high=100),
    "self_verified": _flag(),
}

QUESTIONS = _schema(["question_id"], _QUESTION)
SAMPLE = _schema(["question_id"], {**_QUESTION, "image_sha256": _text(nullable=True)})
PERTURBATIONS = _schema(
    ["question_id"],
    {
        "question_id": _text(),
        "modified_question": _text(nullable=True),
        "added_text": _text(nullable=True),
        "category": _text(nullable=True),
        "status": _text(),
        "attempts": Column("int64"),
        "reply": _text(nullable=True),
        "as_given": _flag(False),
        "show_image": _flag(True),
        "repeat": Column("Int64", default=0),
        "source": _text(nullable=True),
    },
)
VERIFICATION = _schema(
    ["question_id"],
    {
        "question_id": _text(),
        "verdict": _text(*VERDICTS),
        "verified_by": _text(),
        "verifier": _text(nullable=True),
        "finding": _text(nullable=True),
        "common": _flag(),
    },
)
MODEL_VERDICTS = _schema(
    ["question_id", "arm"],
    {
        **_each_text("question_id", "arm", "kind", "verifier"),
        "finding": _text(*FINDINGS),
        "accepted": _flag(),
    },
)
VERIFIERS = _schema(
    ["verifier", "modifier", "measure"],
    {**_each_text("verifier", "modifier", "measure"), "n": Column("int64"), "value": _figure()},
)
TASKS = _schema(
    ["task_id", "question_id", "arm"],
    {
        **_each_text("task_id", "question_id", "arm"),
        "kind": _text("confirm", "answer"),
        **_each_text("image", "image_sha256", "question", "wording", "answer"),
        "expected": _text(),
    },
)
_VOTE = _each_text("task_id", "question_id", "arm", "kind", "wording", "rater", "vote")
VOTES = _schema(["question_id", "arm", "rater"], _VOTE)
JUDGED_VOTES = _schema(
    ["question_id", "arm", "rater"], {**_VOTE, "agrees": _flag(), "judge_score": _figure(1, 10)}
)
PREDICTIONS = _schema(["question_id", "arm"], _PREDICTION)
JUDGEMENTS = _schema(
    ["question_id", "answer"],
    {
        "question_id": _text(),
        "answer": _text(),
        "judge_score": _figure(1, 10),
        "second_judge_score": _figure(1, 10),
    },
)
METRICS = _schema(
    ["question_id", "arm"],
    {
        **_PREDICTION,
        "answer": _text(nullable=True),
        "correct": Column("boolean", nullable=True),
        "vqa_score": _figure(0, 1),
        "abstained": _flag(),
        "judge_score": _figure(1, 10),
        "judge": _text(),
        "second_judge_score": _figure(1, 10),
    },
)
CELLS = _schema(["subset", *_CELL_NAME], {"subset": _text(), **_UP_TO_TESTS, **_AFTER_TESTS})
SIGNIFICANCE = _schema(
    ["subset", *_CELL_NAME],
    {"subset": _text(), **_UP_TO_TESTS, "p_holm": _figure(0, 1), **_AFTER_TESTS},
)


def frame(rows: Iterable[Mapping[str, Any]], schema: DataFrameSchema) -> pd.DataFrame:
    """A checked table from rows. It has its columns even when there are no rows."""
    defaults = {
        name: one.default for name, one in schema.columns.items() if one.default is not None
    }
    filled = [{**defaults, **row} for row in rows]
    return conform(pd.DataFrame(filled, columns=list(schema.columns)), schema)


def conform(table: pd.DataFrame, schema: DataFrameSchema) -> pd.DataFrame:
    return schema.validate(table.reset_index(drop=True))[list(schema.columns)]


def write(table: pd.DataFrame, schema: DataFrameSchema, path: Path) -> None:
    arrow = pa.Table.from_pandas(conform(table, schema), preserve_index=False)
    metadata = {**arrow.schema.metadata, FORMAT_KEY: str(FORMAT)}
    pq.write_table(arrow.replace_schema_metadata(metadata), path)


def read(path: Path) -> pd.DataFrame:
    try:
        arrow = pq.ParquetFile(path).read()
    except pa.ArrowInvalid as error:
        raise DataError(f"{path} is damaged. Delete it and run again.") from error
    if int((arrow.schema.metadata or {}).get(FORMAT_KEY, FORMAT)) > FORMAT:
        raise DataError(f"{path} was written by a newer flout. Upgrade flout.")
    table: pd.DataFrame = arrow.to_pandas()
    for column in arrow.schema:
        if pa.types.is_list(column.type):
            table[column.name] = table[column.name].map(list)
    return table


def read_all(paths: Iterable[Path]) -> pd.DataFrame:
    return pd.concat(map(read, paths), ignore_index=True)


def read_arms(
    arms: Iterable[Sequence[str]], paths: Iterable[Path]
) -> dict[tuple[str, str], pd.DataFrame]:
    """By generator and modifier."""
    return {(arm[0], arm[1]): read(path) for arm, path in zip(arms, paths, strict=True)}


def rows(table: pd.DataFrame) -> list[Any]:
    """The rows as named tuples."""
    return list(table.itertuples(index=False))
