"""Stage: one row of table 5."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from flout import stats
from flout.analysis import pairs
from flout.schemas import CheckedArms
from flout.schemas.training import FIGURES, SPREADS
from flout.stats import means
from flout.stats.comparison import Comparison, compare
from flout.stats.weights import repeated, weights
from flout.study import ORIGINAL, arm_name


def row(
    sample: pd.DataFrame,
    arms: CheckedArms,
    metrics: Sequence[pd.DataFrame],
    controls: Sequence[pd.DataFrame],
    held_out: str | None,
) -> dict[str, Any]:
    """`metrics` has a table per seed, and `controls` likewise for the original recipe."""
    sample = sample[sample["group"] == "closed"]
    seen = {arm: tables for arm, tables in arms.items() if arm[0] != held_out}
    unseen = {arm: tables for arm, tables in arms.items() if arm[0] == held_out}
    by_seed = [_pairs(sample, seen, one) for one in metrics]
    result, apart = (
        _compare(_mean([_pairs(sample, chosen, one) for one in metrics]))
        for chosen in (seen, unseen)
    )
    singles = pd.DataFrame(vars(_compare(one)) for one in by_seed)
    found = {
        "seeds": len(metrics),
        **{name: getattr(result, name) for name in FIGURES},
        **{f"{name}_sd": singles[name].std() for name in SPREADS},
        "held_out": held_out,
        **{f"held_out_{name}": getattr(apart, name) for name in FIGURES},
        "reason": result.reason,
    }
    if controls and result.n:
        found |= _against(_mean(by_seed), _mean([_pairs(sample, seen, one) for one in controls]))
    return found


def _pairs(sample: pd.DataFrame, arms: CheckedArms, metrics: pd.DataFrame) -> pd.DataFrame:
    """The counted pairs of these arms together, indexed by image and pair."""
    parts = [pd.DataFrame(columns=["image_id", "question_id", "original", "modified", "weight"])]
    for arm, tables in arms.items():
        fates = pairs.fates(sample, *tables, metrics, name := arm_name(*arm))
        counted = fates.assign(weight=weights(fates))[fates["fate"] == pairs.COUNTED]
        counted = counted[["image_id", "question_id", "weight"]]
        before, after = (
            counted["question_id"].map(pairs.scores(metrics, one, "correct"))
            for one in (ORIGINAL, name)
        )
        parts.append(
            counted.assign(
                question_id=f"{name}/" + counted["question_id"], original=before, modified=after
            )
        )
    return pd.concat(parts).set_index(["image_id", "question_id"]).astype(float)


def _mean(by_seed: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Over the pairs that every seed has."""
    total = by_seed[0]
    for one in by_seed[1:]:
        total = total + one
    return total.dropna() / len(by_seed)


def _compare(table: pd.DataFrame) -> Comparison:
    scores = table.droplevel("image_id")
    return compare(scores["modified"], scores["original"], table.reset_index(), binary=False)


def _against(own: pd.DataFrame, control: pd.DataFrame) -> dict[str, float]:
    """A model that has forgotten how to answer has no drop either, so accuracy is tested too."""
    own, control = map(repeated, own.align(control, join="inner", axis=0))
    gaps = own - control.to_numpy()

    ours, theirs = (stats.drop_pct(*one[["original", "modified"]].mean()) for one in (own, control))
    return {
        "drop_vs_original": ours - theirs,
        "p": means.p_value(gaps["original"] - gaps["modified"]),
        "modified_vs_original": gaps["modified"].mean(),
        "p_modified": means.p_value(gaps["modified"]),
    }
