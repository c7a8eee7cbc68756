"""Scores that need no judge."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from flout import schemas
from flout.answers import is_number, normalise
from flout.scoring import official
from flout.scoring.extraction import Form, abstains, extract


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
    reply: str,
    question: str,
    answers: Sequence[str],
    majority: Sequence[str],
    mode: str,
    *,
    closed: bool,
) -> Score:
    if mode == "official":
        answer, given = official.prepare(reply, answers)
        expected = [official.prepare(one, answers)[0] for one in majority]
    else:
        given, expected = _normalised(answers, closed), _normalised(majority, closed)
        form = _form(expected) if closed else "phrase"
        answer = normalise(reply)
        # A phrase that is already someone's answer is taken whole: "the end is near" on a sign.
        if form != "phrase" or answer not in given:
            answer = extract(reply, question, form)
    correct = answer in expected
    return Score(answer, correct, vqa_score(answer, given), abstains(reply) and not correct)


def score_all(predictions: pd.DataFrame, sample: pd.DataFrame, mode: str) -> pd.DataFrame:
    """The predictions with the columns of `Score`, which stay empty where a reply is not `ok`."""
    questions = {row.question_id: row for row in schemas.rows(sample)}
    scores = []
    for row in schemas.rows(predictions):
        asked = questions[row.question_id]
        scores.append(
            score(
                row.reply,
                row.wording,
                asked.answers,
                asked.majority_answers,
                mode,
                closed=asked.group == "closed",
            )
            if row.status == "ok"
            else UNSCORED
        )
    table = pd.DataFrame(scores, columns=list(Score._fields), index=predictions.index)
    return predictions.join(
        table.astype({"answer": "str", "correct": "boolean", "vqa_score": float})
    )


def _normalised(answers: Sequence[str], closed: bool) -> list[str]:
    return ["0" if closed and one == "none" else one for one in map(normalise, answers)]


def _form(expected: Sequence[str]) -> Form:
    if all(answer in ("yes", "no") for answer in expected):
        return "yes/no"
    return "number" if all(map(is_number, expected)) else "phrase"
