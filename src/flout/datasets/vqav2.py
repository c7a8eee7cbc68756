"""VQA v2 from a folder that holds the official question, annotation and image files."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from flout import schemas
from flout.config.datasets import VqaV2
from flout.datasets import question_row
from flout.errors import DataError, listing, suggest
from flout.readers import read_json

SHOWN = 50


def load(config: VqaV2) -> pd.DataFrame:
    questions_file, annotations_file = config.files()
    problems: list[str] = []
    questions = _records(questions_file, "questions", problems)
    annotations = _records(annotations_file, "annotations", problems)
    rows = []
    for question_id, question in questions.items():
        try:
            rows.append(_row(config, question_id, question, annotations.get(question_id)))
        except ValueError as error:
            problems.append(f"question {question_id}: {error}")
    if problems:
        more = [f"and {len(problems) - SHOWN} more"] if len(problems) > SHOWN else []
        raise DataError(
            listing(f"The VQA files in {config.path} have faults", problems[:SHOWN] + more)
        )
    return schemas.frame(rows, schemas.QUESTIONS)


def _records(path: Path, key: str, problems: list[str]) -> dict[str, dict[str, Any]]:
    content = read_json(path)
    records = content.get(key) if isinstance(content, dict) else None
    if not records or not isinstance(records, list):
        raise DataError(f"{path} is not a VQA file: it has no list of `{key}`.")
    found = []
    for position, record in enumerate(records, start=1):
        if isinstance(record, dict) and (question_id := _text(record.get("question_id"))):
            found.append((question_id, record))
        else:
            problems.append(f"{path.name}, record {position}: no `question_id`")
    counts = Counter(question_id for question_id, _ in found)
    problems += [
        f"{path.name}: question {one} appears {n} times" for one, n in counts.items() if n > 1
    ]
    return dict(found)


def _row(
    config: VqaV2, question_id: str, question: dict[str, Any], annotation: dict[str, Any] | None
) -> dict[str, Any]:
    if annotation is None:
        raise ValueError("no annotation; are both files from the same split?")
    image_id = _required(question, "image_id")
    if not image_id.isdecimal():
        raise ValueError(f"`image_id` is '{image_id}', not a number")
    if int(_text(annotation.get("image_id")) or image_id) != int(image_id):
        raise ValueError("its annotation is for another image")
    answer_type = _required(annotation, "answer_type").lower()
    if answer_type not in schemas.ANSWER_TYPES:
        raise ValueError(
            f"`answer_type` is '{answer_type}'. {suggest(answer_type, schemas.ANSWER_TYPES)}"
        )
    given = annotation.get("answers")
    if not given or not isinstance(given, list) or not all(isinstance(a, dict) for a in given):
        raise ValueError("`answers` must be a list of {answer: ...}")
    return question_row(
        question_id=question_id,
        image_id=str(int(image_id)),
        image=config.path / config.split / f"COCO_{config.split}_{int(image_id):012d}.jpg",
        question=_required(question, "question"),
        answers=[_required(one, "answer") for one in given],
        answer_type=answer_type,
        question_type=_required(annotation, "question_type"),
        majority_answer=_text(annotation.get("multiple_choice_answer")),
    )


def _text(value: object) -> str:
    """A JSON string or number as text. A tool that rewrote 42 as 42.0 has changed nothing."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).strip() if type(value) in (str, int, float) else ""


def _required(record: dict[str, Any], key: str) -> str:
    text = _text(record.get(key))
    if not text:
        raise ValueError(f"`{key}` is missing, empty or not text")
    if control := re.search(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]", text):
        raise ValueError(f"`{key}` holds the stray character {control[0]!r}")
    return text
