"""A judge's score for each distinct answer to an open question."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from flout import schemas
from flout.scoring.judges import Case, Judge
from flout.scoring.replies import score_all


def judge_answers(
    predictions: pd.DataFrame, sample: pd.DataFrame, mode: str, judge: Judge, pin: Mapping[str, Any]
) -> pd.DataFrame:
    """An answer is judged once, whichever arms gave it, so equal answers get equal scores."""
    questions = sample[sample["group"] == "open"]
    asked = predictions[predictions["question_id"].isin(questions["question_id"])]
    distinct = (
        score_all(asked, questions, mode)
        .dropna(subset="answer")
        .drop_duplicates(["question_id", "answer"])
        .merge(questions, on="question_id")
    )
    cases = [
        Case(row.question, tuple(row.answers), row.answer, row.vqa_score)
        for row in schemas.rows(distinct)
    ]
    unrated: list[float | None] = [None] * len(cases)
    return distinct[["question_id", "answer"]].assign(
        judge_score=pd.Series(judge.rate(cases, pin), dtype=float),
        second_judge_score=pd.Series(
            judge.rate(cases, pin["second"]) if pin.get("second") else unrated, dtype=float
        ),
    )
