"""Stage: how far two judges agree, for each model whose answers they scored."""

from collections.abc import Mapping

import pandas as pd

COLUMNS = "model n judge second_judge difference absolute_difference within_1 correlation".split()


def agreement(metrics: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Over distinct answers. A judge that favours its own shows a larger `difference` there."""
    rows = []
    for model, table in metrics.items():
        both = table.dropna(subset=["answer", "judge_score", "second_judge_score"])
        both = both.drop_duplicates(["question_id", "answer"])
        first, second = both["judge_score"], both["second_judge_score"]
        if len(both):
            gap = first - second
            varies = first.nunique() > 1 and second.nunique() > 1
            rows.append(
                {
                    "model": model,
                    "n": len(both),
                    "judge": first.mean(),
                    "second_judge": second.mean(),
                    "difference": gap.mean(),
                    "absolute_difference": gap.abs().mean(),
                    "within_1": (gap.abs().round(9) <= 1).mean(),
                    "correlation": first.corr(second) if varies else float("nan"),
                }
            )
    return pd.DataFrame(rows, columns=COLUMNS)
