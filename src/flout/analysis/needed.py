"""Stage: how often a model gets both questions right where the modifier decides the answer."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from flout.config.schema import Scoring
from flout.scoring.metrics import SILENT
from flout.scoring.replies import score_all
from flout.stats import means


def passed(
    questions: pd.DataFrame, predictions: Sequence[pd.DataFrame], scoring: Scoring
) -> dict[str, Any]:
    """`predictions` has a table for each seed of a checkpoint, or one for any other model."""
    by_seed = pd.concat(_pairs(questions, one, scoring) for one in predictions)
    table = by_seed.groupby(["image_id", "pair_id"]).mean().droplevel("pair_id")
    right = means.share(table["both_right"])
    return {
        "n": len(table),
        "images": table.index.nunique(),
        "both_right_pct": 100 * right.value,
        "ci_low": 100 * right.low,
        "ci_high": 100 * right.high,
        "same_answer_pct": 100 * table["same_answer"].mean(),
    }


def _pairs(questions: pd.DataFrame, predictions: pd.DataFrame, scoring: Scoring) -> pd.DataFrame:
    scored = score_all(predictions, questions, scoring.mode).merge(questions, on="question_id")
    is_answered = scored["status"] == "ok"
    is_wrong = scored["status"].isin(SILENT) & (scoring.unanswered == "wrong")
    is_scored = is_answered | (is_wrong & is_answered.groupby(scored["pair_id"]).transform("any"))
    scored = scored[is_scored.groupby(scored["pair_id"]).transform("all")]
    pairs = scored.fillna({"correct": False, "answer": ""}).groupby(["image_id", "pair_id"])
    found = {"both_right": pairs["correct"].all(), "same_answer": pairs["answer"].nunique() == 1}
    return pd.DataFrame(found).astype(float)
