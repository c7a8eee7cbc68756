"""The one comparison behind every cell."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from flout import stats
from flout.stats import few_flips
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
    pairs = (
        questions.assign(weight=weights(questions))
        .set_index("question_id")[["image_id", "weight"]]
        .join([baseline.astype(float).rename("original"), arm.astype(float).rename("modified")])
        .dropna()
        .sort_index()
    )
    test = "mcnemar" if binary else "wilcoxon"
    if pairs.empty:
        return Comparison(test, reason="no pairs")

    paired = stats.differences(pairs["original"].to_numpy(), pairs["modified"].to_numpy())
    weighted = pairs[["original", "modified"]].mul(pairs["weight"], axis=0)
    original, modified = map(float, weighted.sum() / pairs["weight"].sum())
    # The paper's tests count each differing pair once, so they need to have them all.
    is_whole = (pairs["weight"][paired != 0] == 1).all()
    lost, gained = int((paired > 0).sum()), int((paired < 0).sum())
    by_image = weighted.groupby(pairs["image_id"]).sum()
    before, after = by_image["original"].to_numpy(), by_image["modified"].to_numpy()
    rng = np.random.default_rng(seed)
    result = Comparison(
        test,
        n=len(pairs),
        images=len(by_image),
        original=original,
        modified=modified,
        drop_pct=stats.drop_pct(original, modified),
        lost=lost,
        gained=gained,
        p=(stats.mcnemar(lost, gained) if binary else stats.wilcoxon(paired))
        if is_whole
        else math.nan,
        p_clustered=stats.sign_flip(stats.differences(before, after), rng),
    )

    if original == 0:
        return replace(result, reason="zero baseline: no original question was answered correctly")
    differing_images = pairs["image_id"][paired != 0].nunique()
    if lost + gained < MIN_DIFFERING_PAIRS or differing_images < MIN_DIFFERING_IMAGES:
        unseen = typical_size(pairs["image_id"]) * pairs[["original", "modified"]].to_numpy().max()
        low, high = few_flips.net_interval(stats.differences(before, after), float(unseen))
        return replace(
            result,
            ci_low=100 * low / before.sum(),
            ci_high=min(100, 100 * high / before.sum()),
            reason=f"a conservative interval: only {lost + gained} pairs differ, "
            f"on {differing_images} images",
        )
    interval = stats.drop_interval(before, after, rng)
    if interval is None:
        return replace(result, reason="no interval: the baseline is too close to zero")
    return replace(result, ci_low=interval[0], ci_high=interval[1])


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
    counts = pd.Series(~happened, dtype=float).groupby(images).agg(["size", "sum"])
    total, unchanged = counts["size"].to_numpy(float), counts["sum"].to_numpy()
    return stats.drop_interval(total, unchanged, np.random.default_rng(seed)) or (
        math.nan,
        math.nan,
    )
