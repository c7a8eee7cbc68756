"""The one comparison behind every cell."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from flout import stats
from flout.stats import Scores
from flout.stats.ratio import Ratio
from flout.stats.weights import weights
from flout.study import ALPHA


@dataclass(frozen=True)
class Comparison:
    """An undefined figure is NaN or None, and `reason` says why."""

    test: str
    n: int = 0
    images: int = 0
    original: float = math.nan
    modified: float = math.nan
    drop_pct: float = math.nan
    ci_low: float = math.nan
    ci_high: float = math.nan
    lost: int | None = None
    gained: int | None = None
    p: float = math.nan
    p_clustered: float = math.nan
    reason: str | None = None


def compare(
    arm: pd.Series, baseline: pd.Series, questions: pd.DataFrame, *, binary: bool
) -> Comparison:
    """Compare two arms' scores, indexed by question id, on those `questions` that have both.

    `questions` needs `question_id` and `image_id`. It may have `weight`. `binary` says that
    scores are 0 or 1.
    """
    ids = pd.Index(questions["question_id"])
    original, modified = (
        one.reindex(ids).to_numpy(float, na_value=np.nan) for one in (baseline, arm)
    )
    order = ids.argsort()
    columns = (original, modified, questions["image_id"].to_numpy(), weights(questions).to_numpy())
    return compare_pairs(*(one[order] for one in columns), binary=binary)


def compare_pairs(
    first: Scores, second: Scores, images: NDArray[Any], weight: Scores, *, binary: bool
) -> Comparison:
    """The same, from each pair's original score, modified score, image and weight."""
    is_scored = ~(np.isnan(first) | np.isnan(second) | pd.isna(images))
    first, second, weight = first[is_scored], second[is_scored], weight[is_scored]
    images = pd.factorize(images[is_scored], sort=True)[0]
    test = "mcnemar" if binary else "wilcoxon"
    if not len(first):
        return Comparison(test, reason="no pairs")
    paired = stats.differences(first, second)
    original, modified = (float((one * weight).sum() / weight.sum()) for one in (first, second))
    # The paper's tests count each differing pair once, so they need to have them all.
    is_whole = (weight[paired != 0] == 1).all()
    lost, gained = int((paired > 0).sum()), int((paired < 0).sum())
    drop = drop_ratio(first, second, images, weight)
    result = Comparison(
        test,
        n=len(first),
        images=len(drop.bases),
        original=original,
        modified=modified,
        drop_pct=stats.drop_pct(original, modified),
        lost=lost,
        gained=gained,
        p=(stats.mcnemar(lost, gained) if binary else stats.wilcoxon(paired))
        if is_whole
        else math.nan,
        p_clustered=drop.p,
    )

    if original == 0:
        return replace(result, reason="zero baseline: no original question was answered correctly")
    low, high = drop_interval(drop)
    if math.isnan(low):
        return replace(result, reason="no interval: the original score rests on too few images")
    return replace(result, ci_low=low, ci_high=high)


def drop_ratio(first: Scores, second: Scores, images: NDArray[Any], weight: Scores) -> Ratio:
    """The drop as a share of the original score. `images` are numbered from 0."""
    before, after = (np.bincount(images, one * weight).astype(float) for one in (first, second))
    # An image could lose all that it has. That is its mean, weighted by the score at stake, less
    # what an audit's weights add to it by chance.
    squares = before @ before - (weight * (weight - 1)).clip(min=0) @ first**2
    unseen = float(squares / before.sum()) if before.any() else 0
    return Ratio(stats.differences(before, after), before, unseen)


def drop_interval(drop: Ratio, alpha: float = ALPHA) -> tuple[float, float]:
    """In percent. No more than everything can be lost."""
    low, high = drop.interval(alpha)
    return 100 * low, float(np.minimum(100 * high, 100))
