"""Stage: a data set as one table of questions. One module per `kind`, each with `load(config)`.

A module whose images are not on disk yet also has `fetch_images(config, paths)`, and one that
comes with replies has `recording(config)`.
"""

from collections.abc import Iterable, Mapping
from importlib import import_module
from types import ModuleType
from typing import Any

import pandas as pd
from pydantic import TypeAdapter

from flout import registry, schemas
from flout.answers import answer_type_of, group_of, majority
from flout.config.datasets import DatasetConfig
from flout.datasets.question_types import question_type_of
from flout.supplied.questions import Question


def from_settings(settings: Mapping[str, Any]) -> tuple[ModuleType, DatasetConfig]:
    config: DatasetConfig = TypeAdapter(DatasetConfig).validate_python(settings)
    return import_module(registry.DATASETS[config.kind]), config


def question_table(questions: Iterable[Question]) -> pd.DataFrame:
    return schemas.frame(map(_row, questions), schemas.QUESTIONS)


def _row(one: Question) -> dict[str, Any]:
    majority_answers = [one.majority_answer] if one.majority_answer else majority(one.answers)
    answer_type = one.answer_type or answer_type_of(one.question, majority_answers)
    question_type = " ".join(one.question_type.lower().split()) or question_type_of(one.question)
    return {
        "question_id": one.question_id,
        "image_id": one.image_id,
        "image": one.image,
        "question": one.question,
        "answers": list(one.answers),
        "majority_answers": majority_answers,
        "answer_type": answer_type,
        "question_type": question_type,
        "group": group_of(answer_type),
    }
