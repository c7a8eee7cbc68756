"""Error rates of the headline, the test between models and the dose slope, in simulated studies."""

import argparse
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from tabulate import tabulate

from flout.analysis import evidence
from flout.analysis.dose import LEVELS, slopes
from flout.analysis.headline import finding
from flout.stats import means
from verdicts import as_outcomes

ACCURACY = 0.75
ARMS = ("visual", "relational")


class Scenario(NamedTuple):
    images: int
    per_image: int
    flips: float
    """The share of pairs that differ for no reason."""
    drops: tuple[float, float]
    """Of two models, in percent."""


SCENARIOS = {
    "no effect": Scenario(100, 4, 0.14, (0, 0)),
    "no effect, 30 images": Scenario(30, 10, 0.14, (0, 0)),
    "no effect, few flips": Scenario(100, 4, 0.01, (0, 0)),
    "equal drops": Scenario(100, 4, 0.14, (8, 8)),
    "unequal drops": Scenario(100, 4, 0.14, (8, 2)),
    "unequal drops, few flips": Scenario(100, 4, 0.005, (1, 0)),
    "unequal drops, some flips": Scenario(100, 4, 0.02, (2, 0.5)),
}


def pairs(scenario: Scenario, rng: np.random.Generator) -> pd.DataFrame:
    """An image makes its questions easy or hard, and pushes most of their flips one way."""
    images = np.repeat(np.arange(scenario.images), scenario.per_image)
    ease, parts = rng.choice([-0.15, 0.15], scenario.images)[images], []
    is_due = {arm: rng.random(len(images)) < 0.7 for arm in ARMS}
    for model, drop in zip("ab", scenario.drops, strict=True):
        original = rng.random(len(images)) < ACCURACY + ease
        push = rng.choice([-0.8, 0.8], scenario.images)[images]
        lose = (scenario.flips / 2 / ACCURACY + drop / 100) * (1 + push)
        gain = scenario.flips / 2 / (1 - ACCURACY) * (1 - push)
        for arm in ARMS:
            flipped = rng.random(len(images)) < np.where(original, lose, gain)
            part = {"model": model, "modifier": arm, "question_id": range(len(images))}
            part |= {
                "image_id": images,
                "original": 1.0 * original,
                "modified": 1.0 * (original ^ flipped),
            }
            parts.append(pd.DataFrame(part).assign(due=is_due[arm]))
    return as_outcomes(pd.concat(parts))


@cache
def rates(scenario: Scenario, runs: int) -> dict[str, float]:
    """Each model is a study of its own here, so that no correction hides a test's errors."""
    rng, rows, (ours, theirs) = np.random.default_rng(0), [], scenario.drops
    for _ in range(runs):
        table = pairs(scenario, rng)
        first, second = (table[table["model"] == model] for model in "ab")
        drop, difference = evidence.of_drop(first), evidence.of_difference(first, second)
        (low, high), (least, most) = drop.figure.interval, difference.figure.interval
        rows.append(
            {
                "drop or gain": finding(drop, drop.p, effect_pct=5)[0] in ("drop", "gain"),
                "drop covered": low <= ours <= high,
                "models differ": difference.p < 0.05,
                "difference covered": least <= ours - theirs <= most,
            }
        )
    return pd.DataFrame(rows).mean().to_dict()


def false_slopes(runs: int, images: int = 40, per_image: int = 3) -> float:
    """Each dose keeps the flips of the one before, and an image pushes them one way."""
    rng, index, found = np.random.default_rng(0), np.repeat(np.arange(images), per_image), 0
    for _ in range(runs):
        leaning = rng.choice([0.55, 0.95], images)[index]
        right = [rng.random(len(index)) < ACCURACY]
        for _ in LEVELS[1:]:
            afresh = rng.random(len(index)) < leaning
            right.append(np.where(rng.random(len(index)) < 0.2, afresh, right[-1]))
        found += means.p_value(slopes(pd.DataFrame(np.transpose(right), index))) < 0.05
    return found / runs


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    table = [{"study": name, **rates(one, runs)} for name, one in SCENARIOS.items()]
    print(tabulate(table, "keys", floatfmt=".1%"))
    print(f"A dose slope where there is none: {false_slopes(runs):.1%}")
