"""Whether one model's drop is larger than another's, on the same questions."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from flout import stats
from flout.stats import few_flips, means
from flout.stats.comparison import MIN_DIFFERING_PAIRS, typical_size
from flout.stats.weights import weights

SCORES = ["original", "modified"]
ENOUGH_IMAGES = 3 * MIN_DIFFERING_PAIRS
"""With flips on fewer, the conservative interval takes the place of the usual one."""


class Difference(NamedTuple):
    n: int
    images: int
    difference_pct: float = math.nan
    ci_low: float = math.nan
    ci_high: float = math.nan
    p: float = math.nan


def difference_of_drops(ours: pd.DataFrame, theirs: pd.DataFrame, seed: int) -> Difference:
    """Both have a row for each of the same questions: `image_id`, `original` and `modified`."""
    totals = [
        one[SCORES].mul(weights(one), axis=0).groupby(one["image_id"]).sum()
        for one in (ours, theirs)
    ]
    result = Difference(len(ours), len(totals[0]))
    if not all(one["original"].sum() for one in totals):
        return result
    # Each image's share of each drop. A drop is a ratio, so its baseline varies too.
    parts = [100 * (one["original"] - one["modified"]) / one["original"].sum() for one in totals]
    shares = [one["original"] / one["original"].sum() for one in totals]
    shift = (parts[0].sum() + parts[1].sum()) / 2 * (shares[0] - shares[1])
    changes = (parts[0] - parts[1] - shift).round(12)
    result = result._replace(
        difference_pct=round(changes.sum(), 8) + 0.0, p=means.p_value(changes, seed)
    )
    if np.count_nonzero(stats.differences(*(one.to_numpy() for one in parts))) < ENOUGH_IMAGES:
        largest = max(one[SCORES].max(axis=None) / one["original"].sum() for one in (ours, theirs))
        unseen = 100 * largest * typical_size(ours["image_id"])
        low, high = few_flips.net_interval(changes.to_numpy(), float(unseen))
    else:
        _, low, high = means.mean(changes * len(changes))
    return result._replace(ci_low=low, ci_high=high)
