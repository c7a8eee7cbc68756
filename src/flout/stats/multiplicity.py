"""Correcting a family of tests."""

import pandas as pd
from statsmodels.stats.multitest import multipletests


def holm(p: pd.Series) -> pd.Series:
    """Over the tests that were made."""
    tested = p.dropna()
    corrected = multipletests(tested, method="holm")[1] if len(tested) else []
    return pd.Series(corrected, index=tested.index, dtype=float).reindex(p.index)
