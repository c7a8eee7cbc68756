"""Correcting a family of tests."""

import numpy as np
import pandas as pd


def holm(p: pd.Series) -> pd.Series:
    """Over the tests that were made. It equals statsmodels', which the plain install lacks."""
    tested = p.dropna().astype(float).sort_values(kind="stable")
    corrected = (tested * np.arange(len(tested), 0, -1)).cummax().clip(upper=1)
    return corrected.reindex(p.index).rename(None)
