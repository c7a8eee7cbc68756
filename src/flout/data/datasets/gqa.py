"""GQA, from a folder in its official layout or from its publishers."""

import logging
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import pandas as pd

from flout.config.datasets import Gqa
from flout.data.datasets import question_table
from flout.data.images import decode
from flout.data.readers.row import as_question, as_text
from flout.data.readers.text import parse_json, read_bytes
from flout.data.remote_archives import extract
from flout.data.supplied.questions import NO_ANSWERS, Question, with_named_options
from flout.errors import DataError, refuse

log = logging.getLogger(__name__)


def load(config: Gqa) -> pd.DataFrame:
    path = config.questions
    if config.path is None:
        extract("questions", f"{config.url}/questions1.2.zip", [path])
    elif not (config.path / "images").is_dir():
        raise DataError(f"{config.path} has no folder images/, which should hold ID.jpg files.")
    records = parse_json(read_bytes(path), path)
    if not records or not isinstance(records, dict):
        raise DataError(f"{path} is not a file of GQA's: it has no questions under their ids.")
    found, problems = [], []
    for key in list(records):
        try:
            found.append(_question(config.folder / "images", key, records.pop(key)))
        except ValueError as error:
            problems.append(f"question {key}: {error}")
    refuse(f"{path} has faults", problems)
    return question_table(found)


def fetch_images(config: Gqa, paths: Collection[str]) -> None:
    if config.path is None:
        extract("images", f"{config.url}/images.zip", list(map(Path, paths)), check=decode)


def fetch_graphs(config: Gqa) -> None:
    if config.path is None:
        extract("scene graphs", f"{config.url}/sceneGraphs.zip", [config.scene_graphs])


def _question(images: Path, key: str, record: Any) -> Question:
    if not isinstance(record, dict):
        raise ValueError("expected an object in curly brackets")
    image_id = as_text(record.get("imageId"), "imageId", required=True)
    if not re.fullmatch(r"[\w-]+", image_id):  # It becomes part of a path that may be written to.
        raise ValueError(f"`imageId` is '{image_id}', not a number or a plain name")
    if not (answer := as_text(record.get("answer"), "answer")):
        raise ValueError(NO_ANSWERS)
    annotated = _part(_part(record, "annotations"), "question").values()
    question = Question(
        question_id=as_text(key, "its id", required=True),
        image_id=image_id,
        image=str(images / f"{image_id}.jpg"),
        question=as_question(record.get("question"), "question"),
        answers=(answer,),
        question_type=as_text(_part(record, "types").get("detailed"), "types.detailed"),
        object_ids=tuple(as_text(one, "annotations.question") for one in annotated),
    )
    return with_named_options(question)


def _part(record: dict[str, Any], key: str) -> dict[str, Any]:
    return found if isinstance(found := record.get(key), dict) else {}
