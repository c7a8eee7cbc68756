"""Tests and intervals on paired scores."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Scores = NDArray[np.float64]

RESAMPLES = 19_999
BOOTSTRAPS = 4_000
CONFIDENCE = 0.95
POWER = 0.8
ENUMERATED_RANKS = 13
"""Up to here SciPy tries every sign pattern too, but one at a time."""
CHUNK = 500
"""Resamples drawn at a time, which bounds memory."""


def differences(original: Scores, modified: Scores) -> Scores:
    """Rounded, so that equal differences tie and floating-point dust is no difference."""
    return np.round(original - modified, 9)


def differ(original: Scores, modified: Scores) -> NDArray[np.bool_]:
    """Which pairs flipped. One that lacks a score did not."""
    return np.abs(differences(original, modified)) > 0


def drop_pct(original: float, modified: float) -> float:
    """NaN over a zero baseline. Equal means give 0, whatever order they were summed in."""
    return round(100 * (original - modified) / original, 10) + 0.0 if original else math.nan


@cache
def mcnemar(lost: int, gained: int) -> float:
    """Exact and two-sided."""
    return float(stats.binomtest(lost, lost + gained).pvalue) if lost + gained else 1.0


def wilcoxon(paired: Scores) -> float:
    """Two-sided signed-rank test. Pairs that do not differ are left out."""
    differing = paired[paired != 0]
    if len(differing) > ENUMERATED_RANKS:
        return float(stats.wilcoxon(differing).pvalue)
    ranks = np.sign(differing) * stats.rankdata(np.abs(differing))
    return sign_flip(ranks, np.random.default_rng(0))


def sign_flip(sums: Scores, rng: np.random.Generator) -> float:
    """Two-sided p for the total, if each cluster's sum of differences could have had either sign.

    Exact while there are no more sign patterns than `RESAMPLES`.
    """
    sums = sums[np.abs(sums) > 1e-9]
    threshold = abs(sums.sum()) - 1e-9
    if 2 ** len(sums) <= RESAMPLES:
        bits = np.arange(2 ** len(sums))[:, None] >> np.arange(len(sums)) & 1
        return float(np.mean(np.abs((2 * bits - 1) @ sums) >= threshold))
    as_extreme = 0
    for start in range(0, RESAMPLES, CHUNK):
        flips = rng.integers(2, size=(min(CHUNK, RESAMPLES - start), len(sums)), dtype=bool)
        as_extreme += int(np.sum(np.abs(2 * (flips @ sums) - sums.sum()) >= threshold))
    return (as_extreme + 1) / (RESAMPLES + 1)


def drop_interval(
    original: Scores, modified: Scores, rng: np.random.Generator
) -> tuple[float, float] | None:
    """A bootstrap interval on `drop_pct`, from each cluster's score totals.

    A plain percentile interval is too narrow with few clusters, so its tails are widened as a
    t interval's are. None if resamples with a zero baseline leave it without a lower bound.
    """
    clusters = len(original)
    drops, both = [], original + 1j * modified  # As one number, so that one lookup finds both.
    for _ in range(BOOTSTRAPS // CHUNK):
        totals = both.take(rng.integers(clusters, size=(CHUNK, clusters))).sum(axis=1)
        before, after = totals.real, totals.imag
        ratio = np.divide(after, before, out=np.full(CHUNK, np.inf), where=before > 0)
        drops.append(100 * (1 - ratio))
    t = stats.t.ppf((1 - CONFIDENCE) / 2, clusters - 1)
    tail = float(stats.norm.cdf(t * math.sqrt(clusters / (clusters - 1))))
    low, high = np.quantile(np.concatenate(drops), [tail, 1 - tail], method="nearest")
    return (float(low), float(high)) if math.isfinite(low) else None


def detectable(error: float, alpha: float, tests: int, freedom: float = math.inf) -> float:
    """The effect found with `POWER`, at Holm's level for the most significant test."""
    t = stats.t(freedom)
    return error * float(t.isf(alpha / tests / 2) + t.ppf(POWER))
