"""An audit: people check every pair that flipped, and a seeded share of the rest.

Each checked pair then stands for as many pairs as its `weight`, which is one over its chance.
"""

import math
from collections.abc import Collection, Mapping

import pandas as pd

from flout import stats
from flout.analysis import pairs
from flout.data.supplied.recorded import ArmLabel
from flout.schemas.study import PASSING_VERDICTS
from flout.storage.hashing import number
from flout.study import CONTROL, ORIGINAL, arm_name

ONE_IN = 5
LEAST_OTHERS = 50
LEAST_DRAWN = 75
"""Of all pairs. It leaves room for more flips, so that adding a model does not move the draw."""


def audited(
    tasks: pd.DataFrame, sample: pd.DataFrame, metrics: Mapping[str, pd.DataFrame], seed: int
) -> pd.DataFrame:
    """The tasks that the audit takes, with their weights, and the planted checks."""
    flips = flipped(sample, metrics)
    real = tasks[tasks["expected"] == ""]
    is_flip = pd.Series(
        [one in flips for one in zip(real["question_id"], real["arm"], strict=True)],
        real.index,
        bool,
    )
    found = tasks["task_id"].map(weights(is_flip.groupby(real["task_id"]).any(), seed))
    return tasks.assign(weight=found)[found.notna() | (tasks["expected"] != "")]


def weights(is_flip: pd.Series, seed: int) -> pd.Series:
    """From each task's id and whether it flipped. A task that is not taken is left out."""
    lots = pd.Series([number(seed, "audit", key) / 2**64 for key in is_flip.index], is_flip.index)
    one_in = ONE_IN
    while one_in > 1:
        is_drawn = lots < 1 / one_in
        if is_drawn.sum() >= LEAST_DRAWN and (is_drawn & ~is_flip).sum() >= LEAST_OTHERS:
            break
        one_in -= 1
    return pd.Series(one_in, is_flip.index).mask(is_flip, 1)[is_flip | (lots < 1 / one_in)]


def flipped(sample: pd.DataFrame, metrics: Mapping[str, pd.DataFrame]) -> set[tuple[str, str]]:
    """The questions and arms whose score differs from the original's in some model."""
    found: set[tuple[str, str]] = set()
    for table in metrics.values():
        for group, questions in sample.groupby("group"):
            own = table[table["question_id"].isin(questions["question_id"])]
            column = pairs.score_column(str(group))
            before = own["question_id"].map(pairs.scores(own, ORIGINAL, column))
            differs = stats.differ(
                before.to_numpy(float, na_value=math.nan),
                own[column].to_numpy(float, na_value=math.nan),
            )
            found |= set(zip(own["question_id"][differs], own["arm"][differs], strict=True))
    return found


def with_audit(
    verdicts: Mapping[ArmLabel, pd.DataFrame],
    rewrites: Mapping[ArmLabel, pd.DataFrame],
    tasks: pd.DataFrame,
    further: Collection[ArmLabel],
) -> dict[ArmLabel, pd.DataFrame]:
    """A pair that the audit did not take waits for no vote.

    Few questions are checked in every arm, so `common` only asks that they be well-formed in each.
    """
    arms = [arm for arm in rewrites if arm[0] != CONTROL and arm not in further]
    is_common = pd.concat([rewrites[arm]["status"] == "ok" for arm in arms], axis=1).all(axis=1)
    found = {}
    for arm, table in verdicts.items():
        own = tasks[tasks["arm"] == arm_name(*arm)].set_index("question_id")["weight"]
        weight = table["question_id"].map(own.to_dict())
        verdict = table["verdict"].mask(
            (table["verdict"] == "pending") & weight.isna(), "unaudited"
        )
        found[arm] = table.assign(
            verdict=verdict, weight=weight, common=is_common & verdict.isin(PASSING_VERDICTS)
        )
    return found
