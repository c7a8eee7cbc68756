"""Error rates and power of a gate that stops early, in simulated studies of 700 questions."""

import argparse
from typing import NamedTuple

import numpy as np
import pandas as pd

from flout.analysis.gate.unasked import Whole
from flout.data.selection import part_of
from flout.runner.growth.gating import until_decided
from flout.runner.growth.stopping import Round
from verdicts import as_outcomes

QUESTIONS, ACCURACY, LIMIT, WAYS = 700, 0.8, 5, 9


class Scenario(NamedTuple):
    drops: tuple[float, ...]
    """The true one under each way of asking, in percent."""
    runs: int
    per_image: int = 1
    """With several, an image makes its questions easy or hard, and pushes their flips one way."""
    flips: float = 0.08
    """The share of pairs that differ for no reason."""
    open_share: float = 0
    is_open_sound: bool = False


WEAK = (40, *[0] * (WAYS - 1))
SCENARIOS = {
    # One check is the hardest case for a pass, since each further one can only hold it back.
    "at the limit": Scenario((LIMIT,), 1000),
    "at the limit, clustered": Scenario((LIMIT,), 1000, per_image=5),
    "weak, closed": Scenario(WEAK, 100),
    "weak, both groups": Scenario(WEAK, 100, open_share=0.5),
    "weak, both groups, clustered": Scenario(WEAK, 50, per_image=5, open_share=0.5),
    "weak on closed alone": Scenario(WEAK, 50, open_share=0.5, is_open_sound=True),
    "sound, few flips": Scenario((0,) * WAYS, 20, flips=0.01),
}


def outcomes(scenario: Scenario, rng: np.random.Generator) -> pd.DataFrame:
    """Of the full sample."""
    ids = np.arange(QUESTIONS)
    images, is_open = ids // scenario.per_image, rng.random(QUESTIONS) < scenario.open_share

    def drawn(chance: float | np.ndarray) -> np.ndarray:
        return rng.random(QUESTIONS) < chance

    def by_image(spread: float) -> np.ndarray:
        return rng.choice([-spread, spread], QUESTIONS)[images] * (scenario.per_image > 1)

    original, parts = drawn(ACCURACY + by_image(0.1)), []
    for way, drop in enumerate(scenario.drops):
        push = by_image(0.8)
        chance = np.where(original, (1 + push) / ACCURACY, (1 - push) / (1 - ACCURACY))
        # The noise has a mean of zero, so losing this share of what is left gives that drop.
        is_lost = drawn(drop / 100 * (1 + by_image(0.8))) & ~(is_open & scenario.is_open_sound)
        modified = (original ^ drawn(scenario.flips / 2 * chance)) & ~is_lost
        pairs = {"original": 1.0 * original, "modified": 1.0 * modified}
        pairs |= {"group": np.where(is_open, "open", "closed")}
        part = as_outcomes({"question_id": ids, "image_id": images} | pairs)
        parts.append(part.assign(perturbation=f"way{way}"))
    return pd.concat(parts, ignore_index=True).assign(model="m", role="test", has_later_turns=False)


def looks_at(table: pd.DataFrame, limit: float = LIMIT) -> pd.DataFrame:
    """`looks.csv` of a study whose full sample would have these outcomes."""
    questions = table.drop_duplicates("question_id")
    order = part_of(questions, len(questions), seed=0)["question_id"]

    def measure(size: int) -> Round:
        return Round(size, table[table["question_id"].isin(order[:size])])

    return until_decided(measure, Whole(questions, table[table["due"]]), limit)


def rates(scenario: Scenario, runs: int) -> dict[str, float]:
    rng = np.random.default_rng(0)
    ends = pd.DataFrame(looks_at(outcomes(scenario, rng)).iloc[-1] for _ in range(runs))
    passes, fails = ends["verdict"] == "within", ends["verdict"] == "over"
    return {
        "passes": passes.mean(),
        "passes early": (passes & (ends["size"] < QUESTIONS)).mean(),
        "fails": fails.mean(),
        "fails within a fifth": (fails & (ends["size"] <= QUESTIONS / 5)).mean(),
        "fails within two fifths": (fails & (ends["size"] <= 2 * QUESTIONS / 5)).mean(),
        "questions asked": ends["size"].mean() / QUESTIONS,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, help="By default each row has its own number.")
    parser.add_argument("--studies", nargs="+", choices=SCENARIOS, default=[*SCENARIOS])
    options = parser.parse_args()
    for name in options.studies:
        runs = options.runs or SCENARIOS[name].runs
        found = ", ".join(f"{key} {one:.1%}" for key, one in rates(SCENARIOS[name], runs).items())
        print(f"{name} ({runs:,} studies): {found}", flush=True)
