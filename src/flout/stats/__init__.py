"""Tests and intervals on paired scores."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Scores = NDArray[np.float64]
Flags = NDArray[np.bool_]

POWER = 0.8
ENUMERATED_RANKS = 13
"""Up to here SciPy tries every sign pattern too, but one at a time."""


def differences(original: Scores, modified: Scores) -> Scores:
    """Rounded, so that equal differences tie and floating-point dust is no difference."""
    return np.round(original - modified, 9)


def differ(original: Scores, modified: Scores) -> Flags:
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
    signs = 2 * (np.arange(2 ** len(ranks))[:, None] >> np.arange(len(ranks)) & 1) - 1
    return float(np.mean(np.abs(signs @ ranks) >= abs(ranks.sum())))


def detectable(error: float, alpha: float, tests: int, freedom: float = math.inf) -> float:
    """The effect found with `POWER`, at Holm's level for the most significant test."""
    t = stats.t(freedom)
    return error * float(t.isf(alpha / tests / 2) + t.ppf(POWER))
