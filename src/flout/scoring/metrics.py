"""Stage: every reply of one model with its answer and scores."""

import pandas as pd

from flout.config.schema import Scoring
from flout.scoring.replies import score_all


def measure(
    predictions: pd.DataFrame,
    sample: pd.DataFrame,
    judgements: pd.DataFrame,
    scoring: Scoring,
    judge_label: str,
) -> pd.DataFrame:
    table = score_all(predictions, sample, scoring.mode).merge(
        judgements, on=["question_id", "answer"], how="left", validate="m:1"
    )
    if scoring.unanswered == "wrong":
        # A reply that was never recorded is not the model's failure.
        unanswered = ~table["status"].isin(["ok", "missing"])
        is_open = table["question_id"].isin(sample.loc[sample["group"] == "open", "question_id"])
        table.loc[unanswered, "correct"] = False
        table.loc[unanswered, "vqa_score"] = 0.0
        table.loc[unanswered & is_open, "judge_score"] = 1.0
        if table["second_judge_score"].notna().any():
            table.loc[unanswered & is_open, "second_judge_score"] = 1.0
    return table.assign(judge=judge_label)
