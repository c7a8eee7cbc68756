"""The CSV tables. They only arrange cells, in the order given."""

from collections.abc import Mapping

import pandas as pd

from flout.schemas.csv_files import DECIMALS as DECIMALS
from flout.schemas.csv_files import UNROUNDED as UNROUNDED
from flout.schemas.csv_files import write_csv as write_csv
from flout.study import AGAINST_FILLER, CELL_SUBSET, CONTROL, ORIGINAL, arm_name
from flout.study.perturbation import baseline_arm


def cell_table(significance: pd.DataFrame) -> pd.DataFrame:
    """Table 3: a row per cell."""
    cells = significance[significance["subset"] == CELL_SUBSET]
    return cells[cells["generator"] != CONTROL].drop(columns="subset")


def subset_table(significance: pd.DataFrame) -> pd.DataFrame:
    return significance[~significance["subset"].isin([CELL_SUBSET, AGAINST_FILLER])]


def control_table(significance: pd.DataFrame) -> pd.DataFrame:
    """Table 6: each control against the originals, then each arm against the filler."""
    parts = {
        ORIGINAL: significance[significance["generator"] == CONTROL],
        baseline_arm(): significance[significance["subset"] == AGAINST_FILLER],
    }
    table = pd.concat([part.assign(baseline=name) for name, part in parts.items()])
    columns = list(significance.columns.drop("subset"))
    return table[[*columns[:4], "baseline", *columns[4:]]]


def further_table(cells: pd.DataFrame, maxims: Mapping[str, str | None]) -> pd.DataFrame:
    """Table 7, from corrected cells: table 3's columns for the further arms, and their maxim."""
    cells = cell_table(cells)
    return cells.assign(maxim=pd.Series(cells["modifier"].map(dict(maxims)), dtype="str"))


def paper_table(cells: pd.DataFrame, values: str = "drop_pct") -> pd.DataFrame:
    """Tables 1 and 2: a row per model, a column per arm."""
    cells = cells.assign(arm=list(map(arm_name, cells["generator"], cells["modifier"])))
    wide = cells.pivot(index="model", columns="arm", values=values)
    wide = wide.reindex(index=cells["model"].unique(), columns=cells["arm"].unique())
    return wide.rename_axis(index="model", columns=None).reset_index()
