"""Figures and names as a reader sees them."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from flout.study import ALPHA

SCORES = {"closed": "accuracy on closed questions", "open": "the judge's score on open questions"}


def number(value: Any, decimals: int = 1) -> str:
    return "" if pd.isna(value) else f"{round(value, decimals) + 0:.{decimals}f}"


def interval(low: float, high: float) -> str:
    return "" if pd.isna(low) else f"{number(low)} to {number(high)}"


def p_value(p: float) -> str:
    return "" if pd.isna(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"


def starred(cell: Any) -> str:
    return number(cell.drop_pct) + "*" * bool(cell.p_holm < ALPHA and pd.notna(cell.drop_pct))


def listed(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last
