"""Writing a table as CSV."""

from pathlib import Path
from typing import TextIO

import pandas as pd

from flout.data.readers.formulas import as_plain_text, as_written
from flout.errors import writing_to

DECIMALS = 4
UNROUNDED = ["p", "p_clustered", "p_holm", "p_modified", "margin_p", "p_against_filler", "cost_usd"]
UNROUNDED += ["p_against_control", "pass_alpha", "fail_alpha"]
NAMES = (
    "model other generator modifier name verifier rater reason perturbation by value frame".split()
)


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
    return as_plain_text(cell) if isinstance(cell, str) else cell


def read_csv(path: Path) -> pd.DataFrame:
    """One of flout's own. A name stays text even if it is `None`, `007` or `=x`."""
    table = pd.read_csv(
        path, dtype=dict.fromkeys(NAMES, str), keep_default_na=False, na_values=[""]
    )
    texts = table.select_dtypes(["object", "str"]).columns
    plain = table.assign(**{column: table[column].map(_as_written) for column in texts})
    return plain.rename(columns=_as_written)


def _as_written(cell: object) -> object:
    return as_written(cell) if isinstance(cell, str) else cell
