"""For each cell: how the replies changed in manner, and what it had the power to find."""

import math
from typing import Any

import pandas as pd
from scipy import stats

from flout import schemas
from flout.analysis.paired import counted
from flout.analysis.regression import drops, effect
from flout.schemas.analysis import DIAGNOSTICS
from flout.study import ALPHA, CONTROL

POWER = 0.8
CELL = ["group", "model", "generator", "modifier"]
MANNERS = [f"{side}_{what}" for what in ("abstained", "wordy") for side in ("original", "modified")]


def diagnostics(pairs: pd.DataFrame, sampled: int, effect_pct: float) -> pd.DataFrame:
    tests = counted(pairs)[CELL].drop_duplicates()["group"].value_counts()
    rows = []
    for names, cell in pairs[pairs["counted"]].groupby(CELL, sort=False):
        row: dict[str, Any] = dict(zip(CELL, names, strict=True)) | {"n": len(cell)}
        row |= {f"{manner}_pct": 100 * cell[manner].mean() for manner in MANNERS}
        if row["generator"] != CONTROL and (error := _standard_error(cell)) > 0:
            # Holm's correction holds the most significant cell to this level.
            level, t = ALPHA / tests[row["group"]], stats.t(cell["image_id"].nunique() - 1)
            row["detectable_drop_pct"] = error * (t.isf(level / 2) + t.ppf(POWER))
            in_the_limit = error * (stats.norm.isf(level / 2) + stats.norm.ppf(POWER))
            row["questions_needed"] = math.ceil(sampled * (in_the_limit / effect_pct) ** 2)
        rows.append(row)
    return schemas.frame(rows, DIAGNOSTICS)


def _standard_error(cell: pd.DataFrame) -> float:
    found = effect(cell, drops(cell))
    images = cell["image_id"].nunique()
    return (found.estimate_high - found.estimate) / float(stats.t.ppf(0.975, max(images - 1, 1)))
