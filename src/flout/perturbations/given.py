"""Rewrites that flout did not write. They get the same checks as its own."""

import logging
from collections.abc import Mapping
from typing import Any

import pandas as pd

from flout import schemas
from flout.data.supplied.rewrites import OwnRewrites, Rewrite
from flout.errors import refuse
from flout.perturbations.language.difference import added_text
from flout.perturbations.wellformed import status_of

log = logging.getLogger(__name__)


def given(sample: pd.DataFrame, rewrites: Mapping[str, Rewrite], *, as_given: bool) -> pd.DataFrame:
    """A row per sampled question. With `as_given`, cells count the ill-formed ones too."""
    rows = (
        {"question_id": question.question_id, "attempts": 0, "as_given": as_given}
        | _checked(question, rewrites.get(question.question_id))
        for question in schemas.rows(sample)
    )
    return schemas.frame(rows, schemas.PERTURBATIONS)


def own(
    found: OwnRewrites, modifier: str, questions: pd.DataFrame, sample: pd.DataFrame
) -> pd.DataFrame:
    """One modifier of a user's file of rewrites."""
    known, rewrites = set(questions["question_id"]), found.by_modifier[modifier]
    refuse(
        "The data set has no question with these ids",
        [f"{one.place}: {key}" for key, one in rewrites.items() if key not in known],
    )
    for note in found.notes:
        log.warning("%s", note)
    if unsampled := len(rewrites.keys() - set(sample["question_id"])):
        log.warning("%d %s rewrites are of questions outside the sample.", unsampled, modifier)
    return given(sample, rewrites, as_given=False)


def _checked(question: Any, rewrite: Rewrite | None) -> dict[str, Any]:
    if rewrite is None:
        return {"status": "not_given"}
    return {
        "modified_question": rewrite.text,
        "added_text": added_text(question.question, rewrite.text),
        "category": rewrite.category.lower() or None,
        "status": status_of(question, rewrite.text),
    }
