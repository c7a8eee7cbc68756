"""Stage: a verdict on each rewrite, which the cells apply."""

import pandas as pd


def unchecked(rewrites: pd.DataFrame) -> pd.DataFrame:
    return rewrites[["question_id"]].assign(verdict="unchecked", verified_by="none")
