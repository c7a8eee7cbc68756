"""`sample.max_drop`: one look after another, until the gate is decided."""

import logging
import math
from collections.abc import Callable
from typing import Any

import pandas as pd

from flout import schemas
from flout.analysis.gate import looks, stopped
from flout.analysis.gate.unasked import Whole
from flout.analysis.verdict import Decision
from flout.errors import BudgetError
from flout.runner.growth.stopping import Round
from flout.schemas.analysis import LOOKS

log = logging.getLogger(__name__)


def until_decided(
    measure: Callable[[int], Round], whole: Whole, max_drop: float, budget_usd: float | None = None
) -> pd.DataFrame:
    """A row for each look and model. The last look is the study's, and says why in `ending`."""
    rows: list[dict[str, Any]] = []
    full, ending, usd_each = len(whole.questions), "size", 0.0
    for look in looks.planned(full):
        # The boundaries hold only at the planned sizes, so a part of a step would decide nothing.
        if usd_each * look.size > (math.inf if budget_usd is None else budget_usd):
            ending = "budget"
            break
        try:
            found = measure(look.size)
        except BudgetError:
            if not rows:
                raise
            ending = "budget"
            break
        gate = stopped.at_look(found.watched, max_drop, look, whole)
        log.info(
            "With %s of %s questions, the gate says: %s.",
            f"{look.size:,}",
            f"{full:,}",
            gate.decision,
        )
        rows += [
            {"size": look.size, "model": model, "verdict": gate.decision_on(model).value}
            | {"awaited": gate.awaited(model) or None, "full_size": full, "max_drop": max_drop}
            | {"pass_alpha": look.levels.passing, "fail_alpha": look.levels.failing}
            for model in gate.models
        ]
        if gate.stop and gate.decision != Decision.UNDECIDED:
            ending = "decided"
            break
        usd_each = found.cost_usd / look.size
    last = rows[-1]["size"]
    mark = f"at {last} of {full} questions for --max-drop {max_drop:g}" if last < full else None
    return schemas.frame(
        (
            one | {"ending": ending if one["size"] == last else None, "stopped_early": mark}
            for one in rows
        ),
        LOOKS,
    )
