"""Scores that need no judge."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from flout import schemas
from flout.answers import is_number, normalise
from flout.scoring import official
from flout.scoring.extraction import abstains, extract


class Score(NamedTuple):
    answer: str | None
    correct: bool | None
    vqa_score: float | None
    abstained: bool


UNSCORED = Score(None, None, None, abstained=False)


def vqa_score(answer: str, answers: Sequence[str]) -> float:
    """0.3 for each of ten people who gave the answer, up to 1; the same share of any other number.

    With ten answers this equals the evaluator's mean over leaving one out. That mean is always 0
    for a single answer, so it cannot serve other data sets.
    """
    return min(1.0, 3 * answers.count(answer) / len(answers))


def score(
    reply: str, question: str, answers: Sequence[str], majority: Sequence[str], mode: str
) -> Score:
    if mode == "official":
        answer, given = official.prepare(reply, answers)
        expected = [official.prepare(one, answers)[0] for one in majority]
    else:
        given, expected = [normalise(one) for one in answers], [normalise(one) for one in majority]
        if all(is_number(one) or one == "none" for one in expected):
            given, expected = _none_as_zero(given), _none_as_zero(expected)
        # A reply that is already someone's answer is taken whole: "the end is near" on a sign.
        whole = normalise(reply)
        is_closed = all(is_number(one) or one in ("yes", "no") for one in expected)
        answer = whole if whole in given and not is_closed else extract(reply, question, expected)
    correct = answer in expected
    return Score(answer, correct, vqa_score(answer, given), abstains(reply) and not correct)


def score_all(predictions: pd.DataFrame, sample: pd.DataFrame, mode: str) -> pd.DataFrame:
    """The predictions with the columns of `Score`, which stay empty where a reply is not `ok`."""
    questions = {row.question_id: row for row in schemas.rows(sample)}
    scores = []
    for row in schemas.rows(predictions):
        asked = questions[row.question_id]
        scores.append(
            score(row.reply, row.wording, asked.answers, asked.majority_answers, mode)
            if row.status == "ok"
            else UNSCORED
        )
    table = pd.DataFrame(scores, columns=list(Score._fields), index=predictions.index)
    return predictions.join(
        table.astype({"answer": "str", "correct": "boolean", "vqa_score": float})
    )


def _none_as_zero(answers: Sequence[str]) -> list[str]:
    return ["0" if answer == "none" else answer for answer in answers]
