"""The CSV tables. They only arrange cells, in the order given."""

from pathlib import Path

import pandas as pd

from flout.study import CELL_SUBSET, arm_name

DECIMALS = 4
P_VALUES = ["p", "p_clustered", "p_holm"]


def cell_table(significance: pd.DataFrame) -> pd.DataFrame:
    """Table 3: a row per cell."""
    return significance[significance["subset"] == CELL_SUBSET].drop(columns="subset")


def subset_table(significance: pd.DataFrame) -> pd.DataFrame:
    return significance[significance["subset"] != CELL_SUBSET]


def paper_table(cells: pd.DataFrame, values: str = "drop_pct") -> pd.DataFrame:
    """Tables 1 and 2: a row per model, a column per arm."""
    cells = cells.assign(arm=list(map(arm_name, cells["generator"], cells["modifier"])))
    wide = cells.pivot(index="model", columns="arm", values=values)
    wide = wide.reindex(index=cells["model"].unique(), columns=cells["arm"].unique())
    return wide.rename_axis(index="model", columns=None).reset_index()


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Figures get fixed decimals, but a p-value keeps its digits so that a small one is not 0."""
    figures = table.select_dtypes("float").columns.difference(P_VALUES)
    rounded = table.assign(**{column: table[column].round(DECIMALS) + 0.0 for column in figures})
    rounded.to_csv(path, index=False, float_format="%.10g", lineterminator="\n")
