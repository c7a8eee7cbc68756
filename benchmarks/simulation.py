"""Error rates of the test and the interval, on simulated studies with a known drop."""

import argparse
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from tabulate import tabulate

from flout.stats.comparison import Comparison, compare

ACCURACY, DISCORDANT = 0.75, 0.14


class Scenario(NamedTuple):
    images: int
    per_image: int
    drop: float
    """In percent."""
    clustering: float = 0
    """From 0 to 1: how far an image pushes all its changes one way."""
    binary: bool = True


class Rates(NamedTuple):
    rejected: float
    rejected_unclustered: float
    covered: float


SCENARIOS = {
    "closed, no effect": Scenario(500, 1, 0),
    "closed, flips cluster, no effect": Scenario(25, 20, 0, 0.8),
    "open, changes cluster, no effect": Scenario(25, 20, 0, 0.8, binary=False),
    "closed, 8% drop": Scenario(500, 1, 8),
    "closed, flips cluster, 8% drop": Scenario(25, 20, 8, 0.5),
    "closed, 8 images, 8% drop": Scenario(8, 20, 8, 0.5),
    "open, changes cluster, 8% drop": Scenario(100, 5, 8, 0.5, binary=False),
}


def run(original: Sequence, modified: Sequence, images: Sequence, *, binary: bool) -> Comparison:
    questions = pd.DataFrame({"question_id": range(len(images)), "image_id": images})
    before, after = pd.Series(original, dtype=float), pd.Series(modified, dtype=float)
    return compare(after, before, questions, binary=binary)


def simulate(scenario: Scenario, rng: np.random.Generator) -> Comparison:
    images = np.repeat(np.arange(scenario.images), scenario.per_image)
    push = (rng.choice([-1, 1], scenario.images) * scenario.clustering)[images]
    if scenario.binary:
        net = ACCURACY * scenario.drop / 100 + push * DISCORDANT
        lost = (DISCORDANT + net) / 2
        draw = rng.random(len(images))
        changed, is_lost = draw < DISCORDANT, draw < lost
        steady = rng.random(len(images)) < (ACCURACY - lost) / (1 - DISCORDANT)
        original, modified = np.where(changed, is_lost, steady), np.where(changed, ~is_lost, steady)
    else:
        # Scores around 7, of which three in ten change.
        original = rng.uniform(6, 8, len(images))
        shift = 7 * scenario.drop / 100 / 0.3 + push + rng.uniform(-1, 1, len(images))
        modified = original - shift * (rng.random(len(images)) < 0.3)
    return run(original, modified, images, binary=scenario.binary)


@cache
def rates(scenario: Scenario, runs: int) -> Rates:
    rng = np.random.default_rng(0)
    results = pd.DataFrame([simulate(scenario, rng) for _ in range(runs)])
    bounded = results.dropna(subset="ci_low")
    return Rates(
        (results["p_clustered"] < 0.05).mean(),
        (results["p"] < 0.05).mean(),
        ((bounded["ci_low"] <= scenario.drop) & (scenario.drop <= bounded["ci_high"])).mean(),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    rows = [[name, *one[:2], *rates(one, runs)] for name, one in SCENARIOS.items()]
    headers = ["study", "images", "questions each", "p_clustered < .05", "p < .05", "covered"]
    print(tabulate(rows, headers, floatfmt=".1%"))
