"""The one comparison behind every cell."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from flout import stats
from flout.stats import Scores, few_flips
from flout.stats.weights import weights

MIN_DIFFERING_PAIRS = 10
MIN_DIFFERING_IMAGES = 5
"""Below either, a bootstrap interval covers the truth far less often than it claims."""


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
    arm: pd.Series, baseline: pd.Series, questions: pd.DataFrame, *, binary: bool, seed: int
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
    return compare_pairs(*(one[order] for one in columns), binary=binary, seed=seed)


def compare_pairs(
    first: Scores, second: Scores, images: NDArray[Any], weight: Scores, *, binary: bool, seed: int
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
    before, after = (np.bincount(images, one * weight).astype(float) for one in (first, second))
    differing_images = len(np.unique(images[paired != 0]))
    has_few = lost + gained < MIN_DIFFERING_PAIRS or differing_images < MIN_DIFFERING_IMAGES
    p_clustered, interval = _resampled(before.tobytes(), after.tobytes(), seed, not has_few)
    result = Comparison(
        test,
        n=len(first),
        images=len(before),
        original=original,
        modified=modified,
        drop_pct=stats.drop_pct(original, modified),
        lost=lost,
        gained=gained,
        p=(stats.mcnemar(lost, gained) if binary else stats.wilcoxon(paired))
        if is_whole
        else math.nan,
        p_clustered=p_clustered,
    )

    if original == 0:
        return replace(result, reason="zero baseline: no original question was answered correctly")
    if has_few:
        unseen = typical_size(pd.Series(images)) * max(first.max(), second.max())
        low, high = few_flips.net_interval(stats.differences(before, after), float(unseen))
        return replace(
            result,
            ci_low=100 * low / before.sum(),
            ci_high=min(100, 100 * high / before.sum()),
            reason=f"a conservative interval: only {lost + gained} pairs differ, "
            f"on {differing_images} images",
        )
    if interval is None:
        return replace(result, reason="no interval: the baseline is too close to zero")
    return replace(result, ci_low=interval[0], ci_high=interval[1])


@lru_cache(64)
def _resampled(
    before: bytes, after: bytes, seed: int, with_interval: bool
) -> tuple[float, tuple[float, float] | None]:
    """From the images' totals. Kept, since a cell's subsets are often the very same pairs."""
    totals, rng = (np.frombuffer(before), np.frombuffer(after)), np.random.default_rng(seed)
    p = stats.sign_flip(stats.differences(*totals), rng)
    return p, stats.drop_interval(*totals, rng) if with_interval else None


def typical_size(images: pd.Series) -> float:
    """How many questions the image of a question has, on average."""
    return float((images.value_counts() ** 2).sum() / len(images))


def share_interval(
    happened: NDArray[np.bool_], images: NDArray[Any], seed: int
) -> tuple[float, float]:
    """A 95% interval on a percentage, where enough pairs fall on either side for a bootstrap."""
    for side in (happened, ~happened):
        if side.sum() < MIN_DIFFERING_PAIRS or len(set(images[side])) < MIN_DIFFERING_IMAGES:
            return math.nan, math.nan
    places = pd.factorize(images, sort=True)[0]
    total, unchanged = (
        np.bincount(places).astype(float),
        np.bincount(places, ~happened).astype(float),
    )
    found = stats.drop_interval(total, unchanged, np.random.default_rng(seed))
    return found or (math.nan, math.nan)
