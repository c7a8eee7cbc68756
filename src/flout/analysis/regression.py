"""The one regression behind every contrast, with errors clustered by image."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.regression.linear_model import WLS

from flout.stats.weights import repeated, weights

MIN_DIFFERING_PAIRS, MIN_DIFFERING_IMAGES = 10, 5
MIN_PAIRS, MIN_IMAGES = 20, 10
"""On each side of a contrast. With fewer, clustered errors come out too small."""


class Estimate(NamedTuple):
    estimate: float = math.nan
    estimate_low: float = math.nan
    estimate_high: float = math.nan
    p: float = math.nan
    reason: str | None = None
    standard_error: float = math.nan


def drops(pairs: pd.DataFrame) -> pd.Series:
    """Each pair's loss as a percentage of the mean original score. Their mean is `drop_pct`."""
    baseline = repeated(pairs)["original"].mean() or math.nan
    return 100 * (pairs["original"] - pairs["modified"]) / baseline


def effect(
    pairs: pd.DataFrame,
    outcome: pd.Series,
    focus: pd.Series | None = None,
    adjust: Sequence[str] = (),
    *,
    one_sided: bool = False,
) -> Estimate:
    """The coefficient of `focus`, or else the mean. A one-sided test asks if it is positive."""
    differing = pairs["image_id"][pairs["original"] != pairs["modified"]]
    if len(differing) < MIN_DIFFERING_PAIRS or differing.nunique() < MIN_DIFFERING_IMAGES:
        return Estimate(reason=f"too few pairs differ ({len(differing)})")
    is_split = focus is not None and focus.dtype == bool
    shown = pairs["image_id"]
    sides = [shown[focus], shown[~focus]] if focus is not None and is_split else [shown]
    images = min(side.nunique() for side in sides)
    if images < MIN_IMAGES or min(map(len, sides)) < MIN_PAIRS:
        each = " on each side" * is_split
        return Estimate(reason=f"a test takes {MIN_PAIRS} pairs on {MIN_IMAGES} images{each}")
    design = _independent(pairs, adjust)
    if focus is not None:
        design = np.column_stack([focus.to_numpy(float), design])
        if np.linalg.matrix_rank(design) < design.shape[1]:
            return Estimate(
                reason=f"it cannot be told apart from {' or '.join(adjust) or 'the mean'}"
            )
    groups = pd.factorize(pairs["image_id"])[0]
    model = WLS(outcome.to_numpy(float), design, weights(pairs).to_numpy())
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": groups})
    value, error = float(fit.params[0]), math.sqrt(max(fit.cov_params()[0, 0], 0))
    if not math.isfinite(value):
        return Estimate(reason="zero baseline")
    # The smaller side bounds what the data can say about the error.
    t = stats.t(images - 1)
    ratio, margin = value / max(error, 1e-9), float(t.ppf(0.975)) * error
    p = t.sf(ratio) if one_sided else 2 * t.sf(abs(ratio))
    return Estimate(value, value - margin, value + margin, float(p), standard_error=error)


def _independent(pairs: pd.DataFrame, factors: Sequence[str]) -> np.ndarray:
    """A constant, then as many of the factors' indicators as are not implied by earlier ones."""
    design = np.ones((len(pairs), 1))
    for factor in factors:
        for level in pairs[factor].unique()[1:]:
            wider = np.column_stack([design, pairs[factor] == level])
            if np.linalg.matrix_rank(wider.T @ wider) == wider.shape[1]:
                design = wider
    return design
