"""Means and shares over questions, with errors clustered by image."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats as distributions

from flout import stats
from flout.stats.comparison import MIN_DIFFERING_IMAGES

TAIL = (1 - stats.CONFIDENCE) / 2


class Estimate(NamedTuple):
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan

    def columns(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


def mean(values: pd.Series) -> Estimate:
    """Of values that are indexed by image. Too few that are not 0 give no interval."""
    values = values.dropna()
    if values[values.round(9) != 0].index.nunique() < MIN_DIFFERING_IMAGES:
        return Estimate(values.mean())
    width = distributions.t.isf(TAIL, values.index.nunique() - 1) * math.sqrt(_variance(values))
    return Estimate(values.mean(), values.mean() - width, values.mean() + width)


def share(values: pd.Series) -> Estimate:
    """Of values from 0 to 1. Korn and Graubard's interval, which also holds at either end."""
    values = values.dropna().astype(float)
    value, images = values.mean(), values.index.nunique()
    if images < 2:
        return Estimate(value)
    variance = _variance(values)
    size = min(len(values), value * (1 - value) / variance) if variance > 1e-12 else images
    right, wrong = size * value, size * (1 - value)
    low = distributions.beta.ppf(TAIL, right, wrong + 1) if right else 0
    high = distributions.beta.isf(TAIL, right + 1, wrong) if wrong else 1
    return Estimate(value, float(low), float(high))


def p_value(values: pd.Series, seed: int) -> float:
    """For a mean of 0."""
    sums = values.dropna().groupby(level=0).sum().to_numpy(float)
    return stats.sign_flip(sums, np.random.default_rng(seed)) if len(sums) else math.nan


def _variance(values: pd.Series) -> float:
    residuals = (values - values.mean()).groupby(level=0).sum()
    images = len(residuals)
    return float((residuals**2).sum() * images / (images - 1) / len(values) ** 2)
