"""VQA v2, from a folder or its publishers, and other data sets in its file format."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from flout.config.datasets import IMAGE_ID, VqaV2
from flout.data.datasets import question_table, vqav2_download
from flout.data.readers.row import as_question, as_text
from flout.data.readers.text import parse_json, read_bytes
from flout.data.supplied.questions import NO_ANSWERS, Question, answer_type
from flout.errors import DataError, refuse
from flout.storage.hashing import digest

# Two million answers have few distinct spellings.
_known_text, _answer_type = cache(as_text), cache(answer_type)


def load(config: VqaV2) -> pd.DataFrame:
    return question_table(_questions(config))


def fetch_images(config: VqaV2, paths: Collection[str]) -> None:
    if config.path is None:
        vqav2_download.images(config, paths)


def _questions(config: VqaV2) -> list[Question]:
    problems: list[str] = []
    files = config.files() or vqav2_download.archives(config)
    listed = list(map(_records, files, ("questions", "annotations")))
    if not any(isinstance(one, dict) and "question_id" in one for part in listed for one in part):
        _number_by_position(listed[0], listed[1], files[0])
    questions, annotations = (_by_id(listed.pop(0), path, problems) for path in files)

    @cache
    def image_path(image_id: str) -> str:
        name = IMAGE_ID.sub(lambda slot: image_id.zfill(int(slot[1] or 0)), config.image_pattern)
        return str(config.folder / name)

    found = []
    for key, question in questions.items():
        try:
            # Taken out, so that the 172 MB of annotations shrink as the table grows.
            found.append(_question(image_path, key, question, annotations.pop(key, None)))
        except ValueError as error:
            problems.append(f"question {key}: {error}")
    refuse(f"The VQA files in {config.folder} have faults", problems)
    return found


def _records(path: Path, key: str) -> list[Any]:
    is_zip = path.suffix.lower() == ".zip"
    content = parse_json(vqav2_download.unpacked(path) if is_zip else read_bytes(path), path)
    records = content.get(key) if isinstance(content, dict) else None
    if not records or not isinstance(records, list):
        hint = (
            " If the split has no answers, use one that has them." if key == "annotations" else ""
        )
        raise DataError(f"{path} is not a VQA file: it has no list of `{key}`.{hint}")
    return records


def _number_by_position(questions: list[Any], annotations: list[Any], path: Path) -> None:
    """Without ids, the two lists have to be in step. `_question` checks that by their images."""
    pairs = list(zip(questions, annotations, strict=False))
    has_images = all(isinstance(one, dict) and "image_id" in one for pair in pairs for one in pair)
    if len(questions) != len(annotations) or not has_images:
        raise DataError(
            f"{path} has no `question_id`, and its annotations cannot be matched by position and "
            "`image_id`. Give both files ids, or join them into one and use `kind: table`."
        )
    for question, annotation in pairs:
        key = digest(str(question["image_id"]), str(question.get("question")))[:16]
        question["question_id"] = annotation["question_id"] = key


def _by_id(records: list[Any], path: Path, problems: list[str]) -> dict[str, dict[str, Any]]:
    found = []
    for position, record in enumerate(records, start=1):
        try:
            found.append((as_text(record["question_id"], "question_id", required=True), record))
        except (KeyError, TypeError, ValueError):
            problems.append(f"{path.name}, record {position}: no `question_id`")
    counts = Counter(question_id for question_id, _ in found)
    problems += [
        f"{path.name}: question {one} appears {n} times" for one, n in counts.items() if n > 1
    ]
    return dict(found)


def _question(
    image_path: Callable[[str], str],
    key: str,
    question: dict[str, Any],
    annotation: dict[str, Any] | None,
) -> Question:
    if annotation is None:
        raise ValueError("no annotation; both files must be of one split, and one that has answers")
    image_id = _image_id(question)
    if annotation.get("image_id") is not None and _image_id(annotation) != image_id:
        raise ValueError("its annotation is for another image")
    given = annotation.get("answers")
    if not given:
        raise ValueError(NO_ANSWERS)
    if not isinstance(given, list) or not all(isinstance(one, dict) for one in given):
        raise ValueError("`answers` must be a list of {answer: ...}")
    answer_kind, question_type, majority = (
        _text(annotation.get(name), name)
        for name in ("answer_type", "question_type", "multiple_choice_answer")
    )
    return Question(
        question_id=key,
        image_id=image_id,
        image=image_path(image_id),
        question=as_question(question.get("question"), "question"),
        answers=tuple([_text(one.get("answer"), "answer", True) for one in given]),
        answer_type=_answer_type(answer_kind),
        question_type=question_type,
        majority_answer=majority,
    )


def _text(cell: object, name: str, required: bool = False) -> str:
    return (_known_text if type(cell) is str else as_text)(cell, name, required)


def _image_id(record: dict[str, Any]) -> str:
    """It becomes part of a path that may be written to, so it has to be a plain name."""
    text = as_text(record.get("image_id"), "image_id", required=True)
    if not re.fullmatch(r"[\w-][\w .()+-]*", text):
        raise ValueError(f"`image_id` is '{text}', not a number or a plain name")
    return str(int(text)) if text.isdecimal() else text
