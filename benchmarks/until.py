"""Error rates of the headline when `sample.until_pct` decides the size, in simulated studies."""

import argparse

import numpy as np
import pandas as pd
from tabulate import tabulate

from findings import Scenario, pairs
from flout.analysis.headline import by_model
from flout.runner.growth.stopping import Round, grow

SCENARIOS = {
    "no effect": (Scenario(600, 4, 0.14, (0, 0)), 5),
    "no effect, few flips": (Scenario(600, 4, 0.03, (0, 0)), 3),
    "a drop of 8%": (Scenario(600, 4, 0.14, (8, 0)), 5),
    "a drop of 2%, few flips": (Scenario(600, 4, 0.02, (2, 0)), 3),
}


def study(scenario: Scenario, until_pct: float, rng: np.random.Generator) -> dict[str, float]:
    supply, most = pairs(scenario, rng).query("model == 'a'"), scenario.images * scenario.per_image
    places, found = rng.permutation(most)[supply["question_id"]], {}

    def measure(size: int) -> Round:
        found[size] = by_model(supply[places < size], ["a"], effect_pct=5)
        return Round(size, found[size])

    last = grow(measure, most, until_pct).iloc[-1]
    headline = found[last["size"]].iloc[0]
    return {
        "drop or gain": headline["finding"] in ("drop", "gain"),
        "covered": headline["ci_low"] <= scenario.drops[0] <= headline["ci_high"],
        "stopped on width": last["ending"] == "width",
        "questions": last["size"],
    }


def rates(name: str, runs: int) -> dict[str, float]:
    rng = np.random.default_rng(0)
    return pd.DataFrame(study(*SCENARIOS[name], rng) for _ in range(runs)).mean().to_dict()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--studies", nargs="+", choices=SCENARIOS, default=[*SCENARIOS])
    options = parser.parse_args()
    table = [{"study": name, **rates(name, options.runs)} for name in options.studies]
    print(tabulate(table, "keys", floatfmt=["", ".1%", ".1%", ".1%", ".0f"]))
