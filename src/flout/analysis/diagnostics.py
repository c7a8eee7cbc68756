"""For each cell: how the replies changed in manner, and what it had the power to find."""

import math
from typing import Any

import pandas as pd

from flout import schemas
from flout.analysis.paired import counted
from flout.analysis.regression import drops, effect
from flout.schemas.analysis import DIAGNOSTICS
from flout.stats import detectable
from flout.stats.weights import repeated
from flout.study import ALPHA, CONTROL

CELL = ["group", "model", "generator", "modifier"]
MANNERS = [
    f"{side}_{what}"
    for what in ("abstained", "wordy", "unread")
    for side in ("original", "modified")
]


def diagnostics(pairs: pd.DataFrame, sampled: int, effect_pct: float) -> pd.DataFrame:
    tests = counted(pairs)[CELL].drop_duplicates()["group"].value_counts()
    rows = []
    for names, cell in pairs[pairs["counted"]].groupby(CELL, sort=False):
        row: dict[str, Any] = dict(zip(CELL, names, strict=True)) | {"n": len(cell)}
        row |= {
            f"{manner}_pct": share
            for manner, share in (100 * repeated(cell)[MANNERS].mean()).items()
        }
        if row["generator"] != CONTROL and (error := effect(cell, drops(cell)).standard_error) > 0:
            cells, images = tests[row["group"]], cell["image_id"].nunique()
            row["detectable_drop_pct"] = detectable(error, ALPHA, cells, images - 1)
            in_the_limit = detectable(error, ALPHA, cells)
            row["questions_needed"] = math.ceil(sampled * (in_the_limit / effect_pct) ** 2)
        rows.append(row)
    return schemas.frame(rows, DIAGNOSTICS)
