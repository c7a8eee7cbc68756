"""Find the size at which the sample stops growing."""

import json
from pathlib import Path

from flout.analysis.gate.unasked import Whole
from flout.models.model import keeping_the_last_loaded
from flout.runner.growth import gating, stopping
from flout.runner.growth.rounds import Rounds
from flout.runner.job import Arm, Output
from flout.schemas.analysis import GROWTH, LOOKS
from flout.workspace import Workspace


def main(
    steps: str,
    watched: str,
    size: int,
    until_pct: float | None,
    max_drop: float | None,
    gated: dict[Arm, str],
    foreseen: dict[Arm, str],
    foreseeing: str,
    budget_usd: float | None,
    workspace: Workspace,
    tables: list[Output],
) -> None:
    def rounds(steps: str) -> Rounds:
        return Rounds(json.loads(steps), Path(__file__).parent, workspace)

    def whole() -> Whole:
        (ahead := rounds(foreseeing)).run(None)
        return Whole.of(
            ahead.sample, gated, {arm: ahead.read(one) for arm, one in foreseen.items()}
        )

    measure = rounds(steps).watching(watched)
    with keeping_the_last_loaded():
        if until_pct is not None:
            found, schema = stopping.grow(measure, size, until_pct, budget_usd), GROWTH
        elif max_drop is not None:
            found, schema = gating.until_decided(measure, whole(), max_drop, budget_usd), LOOKS
    for table in tables:
        table.write(found, schema)
