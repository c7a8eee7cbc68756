"""The CSV tables. They only arrange cells, in the order given."""

import re
from pathlib import Path
from typing import TextIO

import pandas as pd

from flout.errors import writing_to
from flout.study import AGAINST_FILLER, CELL_SUBSET, CONTROL, FILLER, ORIGINAL, arm_name

DECIMALS = 4
UNROUNDED = ["p", "p_clustered", "p_holm", "p_modified", "cost_usd"]
# Also after a semicolon or tab, where a spreadsheet in another locale starts a new cell.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+@\uff1d-])")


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
        arm_name(*FILLER): significance[significance["subset"] == AGAINST_FILLER],
    }
    table = pd.concat([part.assign(baseline=name) for name, part in parts.items()])
    columns = list(significance.columns.drop("subset"))
    return table[[*columns[:4], "baseline", *columns[4:]]]


def paper_table(cells: pd.DataFrame, values: str = "drop_pct") -> pd.DataFrame:
    """Tables 1 and 2: a row per model, a column per arm."""
    cells = cells.assign(arm=list(map(arm_name, cells["generator"], cells["modifier"])))
    wide = cells.pivot(index="model", columns="arm", values=values)
    wide = wide.reindex(index=cells["model"].unique(), columns=cells["arm"].unique())
    return wide.rename_axis(index="model", columns=None).reset_index()


def write_csv(table: pd.DataFrame, path: Path | TextIO) -> None:
    """Figures get fixed decimals, but a p-value keeps its digits so that a small one is not 0."""
    figures = table.select_dtypes("float").columns.difference(UNROUNDED)
    rounded = table.assign(**{column: table[column].round(DECIMALS) + 0.0 for column in figures})
    texts = table.select_dtypes(["object", "str"]).columns
    safe = rounded.assign(**{column: table[column].map(_as_text) for column in texts})
    with writing_to(str(path)):
        safe.rename(columns=_as_text).to_csv(
            path, index=False, float_format="%.10g", lineterminator="\n"
        )


def _as_text(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running a user's text as a formula."""
    return _FORMULA_START.sub("'", cell) if isinstance(cell, str) else cell
