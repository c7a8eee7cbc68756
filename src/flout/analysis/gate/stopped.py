"""The gate at one look of a run with `sample.max_drop`, and on the tables of one that stopped."""

from collections.abc import Sequence

import pandas as pd

from flout import schemas
from flout.analysis.gate import deciding
from flout.analysis.gate.checks import Check, Gate, Limits, Stop
from flout.analysis.gate.looks import Look
from flout.analysis.gate.unasked import Whole, awaited
from flout.analysis.verdict import Decision, Levels, Obstacle, Verdict

UNJUDGED = Verdict(Decision.UNDECIDED, (Obstacle.STOPPED,))


def at_look(outcomes: pd.DataFrame, max_drop: float, look: Look, whole: Whole) -> Gate:
    """On all the study's models."""
    models, full = list(outcomes["model"].unique()), len(whole.questions)
    found = deciding.gate(outcomes, Limits(max_drop), models, levels=look.levels)
    if look.size == full:
        return found
    waits = {one: awaited(found, one, outcomes, whole, look.levels.passing) for one in models}
    return found._replace(stop=Stop(look.size, full, max_drop, look.levels, waits))


def stop_in(looks: pd.DataFrame) -> Stop | None:
    """From the table of a run's looks. None if the run reached its full size."""
    rows = schemas.rows(looks[looks["size"] == looks["size"].max()])
    last = rows[0]
    if last.size == last.full_size:
        return None
    waits = {one.model: one.awaited if pd.notna(one.awaited) else "" for one in rows}
    levels = Levels(last.pass_alpha, last.fail_alpha)
    sizes = int(last.size), int(last.full_size)
    return Stop(*sizes, last.max_drop, levels, waits, is_out_of_budget=last.ending == "budget")


def gate(
    stop: Stop,
    outcomes: pd.DataFrame,
    limits: Limits,
    models: Sequence[str],
    baseline: str | None = None,
    groups: Sequence[str] = (),
    perturbations: Sequence[str] = (),
) -> Gate:
    """The run's own verdict, or a part of it. Nothing else can be decided."""

    def judged(limits: Limits) -> Gate:
        found = deciding.gate(
            outcomes, limits, models, baseline, groups, perturbations, stop.levels
        )
        return found._replace(stop=stop)

    if baseline is None and limits.drop == stop.max_drop:
        own = judged(Limits(stop.max_drop))
        # A failure stands, whatever else is asked of the model.
        if limits == own.limits or own.decision == Decision.OVER:
            return own
    other = judged(limits)
    return other._replace(checks=list(map(_unjudged, other.checks)))


def _unjudged(check: Check) -> Check:
    return check._replace(
        originals=check.originals._replace(verdict=check.originals.verdict and UNJUDGED),
        measures=[one._replace(verdict=UNJUDGED) for one in check.measures],
    )
