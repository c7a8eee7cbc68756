"""Model-labelled questions about the photographs that scikit-image and scikit-learn ship."""

import csv
from importlib.util import find_spec
from pathlib import Path

import pandas as pd

from flout.config.datasets import Demo
from flout.data.datasets import question_table
from flout.data.supplied.questions import Question
from flout.errors import DataError


def load(config: Demo) -> pd.DataFrame:
    with config.files()[0].open(encoding="utf-8", newline="") as file:
        return question_table(
            Question(
                question_id=row["question_id"],
                image_id=Path(row["image"]).stem,
                image=str(_photograph(row["image"])),
                question=row["question"],
                answers=(row["answer"],),
                answer_type=row["answer_type"],
                question_type=row["question_type"],
            )
            for row in csv.DictReader(file)
        )


def _photograph(name: str) -> Path:
    package, _, inside = name.partition("/")
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise DataError(
            "The demo's photographs come with scikit-image and scikit-learn: install flout with "
            "its `demo` extra."
        )
    return Path(spec.origin).parent / inside
