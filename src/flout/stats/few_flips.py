"""An interval for when too few pairs differ for a bootstrap, or none does."""

import math

import numpy as np
from scipy.stats import gamma

from flout.stats import CONFIDENCE, Scores

TAIL = (1 - CONFIDENCE) / 2


def net_interval(changes: Scores, unseen: float) -> tuple[float, float]:
    """On the total of the images' changes. `unseen` is how large a change one image could have.

    Losses and gains are rare events with weights. Each side gets Fay and Feuer's gamma interval,
    and Zou and Donner's method joins the two.
    """
    lost, lost_low, lost_high = _total(changes[changes > 0], unseen)
    gained, gained_low, gained_high = _total(-changes[changes < 0], unseen)
    return (
        lost - gained - math.hypot(lost - lost_low, gained_high - gained),
        lost - gained + math.hypot(lost_high - lost, gained - gained_low),
    )


def _total(weights: Scores, unseen: float) -> tuple[float, float, float]:
    def quantile(chance: float, values: Scores) -> float:
        total, variance = values.sum(), (values**2).sum()
        return float(gamma.ppf(chance, total**2 / variance, scale=variance / total))

    low = quantile(TAIL, weights) if len(weights) else 0.0
    return (
        float(weights.sum()),
        low,
        quantile(1 - TAIL, np.append(weights, weights.max(initial=unseen))),
    )
