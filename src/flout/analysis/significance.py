"""Stage: correct the cells of one table for being many."""

import pandas as pd

from flout.stats.multiplicity import holm
from flout.study import AGAINST_FILLER, CONTROL


def corrected(cells: pd.DataFrame) -> pd.DataFrame:
    """A family is one table's rows of one group. Each subset stands in for table 3 by itself."""
    in_table6 = (cells["generator"] == CONTROL) | (cells["subset"] == AGAINST_FILLER)
    families = [cells["subset"].mask(in_table6, "table6"), cells["group"]]
    return cells.assign(p_holm=cells["p_clustered"].groupby(families).transform(holm))
