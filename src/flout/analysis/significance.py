"""Stage: correct the cells of one table for being many."""

import pandas as pd

from flout.stats.multiplicity import holm
from flout.study import CONTROL


def corrected(cells: pd.DataFrame) -> pd.DataFrame:
    """Each group, subset and baseline is a family of its own, and so are the controls."""
    families = [cells["subset"], cells["group"], cells["generator"] == CONTROL]
    return cells.assign(p_holm=cells["p_clustered"].groupby(families).transform(holm))
