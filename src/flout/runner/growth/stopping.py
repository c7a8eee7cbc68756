"""How far the sample grows next, and when it stops. Only the intervals' widths decide."""

import logging
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pandas as pd

from flout import schemas
from flout.errors import BudgetError
from flout.schemas.analysis import GROWTH
from flout.study import FEW_IMAGES
from flout.study.ways import Role

log = logging.getLogger(__name__)

FIRST_SIZE = 100
LEAST_GROWTH, MOST_GROWTH = 1.15, 2
"""An early width is a rough guide, and each step runs the analysis again."""
SHARE_OF_BUDGET = 0.9
"""Costs vary, and a call needs room for its worst case."""


class Round(NamedTuple):
    """The study on a sample of one size."""

    size: int
    """Below the size that was asked for, if the data has no more."""
    watched: pd.DataFrame
    """The headline, or in a study without modifiers the profile. For a gate, the outcomes."""
    cost_usd: float = 0
    """Of all the replies that it rests on, whenever they were bought."""


def grow(
    measure: Callable[[int], Round], most: int, until_pct: float, budget_usd: float | None = None
) -> pd.DataFrame:
    """A row for each size and model. The last size is the study's, and says why in `ending`."""
    rows: list[dict[str, Any]] = []
    size, ending = min(FIRST_SIZE, most), None
    while ending is None:
        try:
            found = measure(size)
        except BudgetError:
            if not rows:
                raise
            ending = "budget"
            break
        latest = list(_watched(found))
        rows = [one for one in rows if one["size"] != found.size] + latest
        widest = max(_width(one) for one in latest)
        log.info(
            "With %d questions, the widest interval is %.1f points either way.", found.size, widest
        )
        growth = min(max((widest / until_pct) ** 2, LEAST_GROWTH), MOST_GROWTH)
        affordable = _affordable(found, budget_usd)
        if widest <= until_pct:
            ending = "width"
        elif found.size < size:
            ending = "data"
        elif size == most:
            ending = "size"
        elif affordable < min(LEAST_GROWTH * size, most):
            ending = "budget"
        size = int(min(10 * math.ceil(growth * size / 10), most, affordable))
    last = rows[-1]["size"]
    return schemas.frame(
        ({**one, "ending": ending if one["size"] == last else None} for one in rows), GROWTH
    )


def _watched(found: Round) -> Iterator[dict[str, Any]]:
    """For each model, its widest gated row: of closed questions, unless it has only open ones."""
    drops = found.watched
    gated = drops[drops["role"] == Role.TEST] if "role" in drops else drops
    for _, own in gated.groupby("model", sort=False):
        rows = [_row(found.size, one) for one in schemas.rows(own)]
        rows = [one for one in rows if one["n"]] or rows
        yield max((one for one in rows if one["group"] == rows[0]["group"]), key=_width)


def _row(size: int, drop: Any) -> dict[str, Any]:
    """Without the drop itself: looking at it along the way invites stopping on significance."""
    named = {name: getattr(drop, name) for name in ("model", "group", "n", "images")}
    return {"size": size, **named, "within_pct": (drop.ci_high - drop.ci_low) / 2}


def _width(row: dict[str, Any]) -> float:
    has_none = row["images"] < FEW_IMAGES or math.isnan(row["within_pct"])
    return math.inf if has_none else float(row["within_pct"])


def _affordable(found: Round, budget_usd: float | None) -> float:
    """By the replies' cost, not by the ledger, so that a rerun takes the same steps."""
    if budget_usd is None or not found.cost_usd:
        return math.inf
    return found.size * SHARE_OF_BUDGET * budget_usd / found.cost_usd
