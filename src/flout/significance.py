"""Stage: correct the cells of one table for being many."""

import pandas as pd
from statsmodels.stats.multitest import multipletests

from flout.study import CONTROL


def corrected(cells: pd.DataFrame) -> pd.DataFrame:
    """Holm's correction of `p_clustered` within each table and subset, over cells with a test."""
    tested = cells.dropna(subset="p_clustered")
    p_holm = pd.Series(float("nan"), index=cells.index)
    for _, family in tested.groupby(["subset", "group", tested["generator"] == CONTROL]):
        p_holm[family.index] = multipletests(family["p_clustered"], method="holm")[1]
    return cells.assign(p_holm=p_holm)
