"""An estimate: calls and dollars, the votes that are needed, and what the sample could detect."""

import math
from typing import NamedTuple

import pandas as pd

from flout.config.weights import hides_its_weights
from flout.errors import ConfigError
from flout.models.model import Model
from flout.models.pinning import pin_of
from flout.models.weights_check import MOST_CALLS
from flout.runner.declarations import leaves
from flout.runner.estimate.count import by_way
from flout.runner.estimate.dry_run import DryRun
from flout.runner.launch import Launch, assign_placeless_replies
from flout.stats import detectable
from flout.study import ALPHA

ACCURACY, DIFFERING = 0.75, 0.14
"""About those of the authors' data."""


class Outlook(NamedTuple):
    calls: pd.DataFrame
    votes: int | None
    """None unless people verify. It includes the planted checks."""
    closed_questions: int
    detectable_drop_pct: float
    checks: dict[str, float | None]
    """The models that a run would check for new weights, and the most that should cost."""
    by_way: dict[str, int]
    """The calls of the stage `answer`, by way of asking."""
    by_remedy: dict[str, tuple[int, float | None]]
    """Those of them that each remedy adds, and their dollars if known."""


def outlook(steps: Launch, *, table5: bool) -> Outlook:
    """For the steps that `results/cost.csv` will sum up, and with `table5` for training's too."""
    study, names, dry_run = steps.study, steps.names, DryRun(steps.plan)
    if table5 and study.training.obstacle:
        raise ConfigError(f"This study cannot have a table 5. {study.training.obstacle}")
    assign_placeless_replies(steps.plan)  # As the run will, or the count could be too low.
    by_people = study.config.verification.asks_people
    dry_run.run([names["SAMPLE"], names["VOTES"]] if by_people else [names["SAMPLE"]])
    asking = names["steps_that_ask"](table5)
    dry_run.run(step.outputs["usage"] for step in asking)
    answers = [step.outputs["predictions"] for step in asking if step.kind == "answer"]
    ways = by_way(dry_run.files[path] for path in leaves(answers))
    calls = dry_run.count.table()
    if more := calls.loc[calls["stage"] == "answer", "calls"].sum() - sum(ways.values()):
        ways["further calls of remedies"] = int(more)
    missing, every = dry_run.missing_votes, study.config.verification.checks.every
    votes = math.ceil(missing * every / (every - 1)) if every > 1 else missing
    closed = int((dry_run.files[names["SAMPLE"]]["group"] == "closed").sum())
    error = 100 * math.sqrt(DIFFERING / closed) / ACCURACY if closed else math.nan
    power = detectable(error, ALPHA, len(study.rows) * len(study.arms or study.ways))
    return Outlook(
        calls,
        votes if by_people else None,
        closed,
        power,
        _checks(steps),
        ways,
        dry_run.count.by_remedy(),
    )


def _checks(steps: Launch) -> dict[str, float | None]:
    config, found = steps.study.config, {}
    for name in [*steps.study.asked.values(), *config.judge_models]:
        if hides_its_weights(entry := config.models[name]):
            store = Model(name, entry, pin_of(entry), workspace=steps.plan.workspace).store
            store.refresh()
            if not store.is_empty:
                each = store.mean("cost_usd")
                found[name] = each and each * MOST_CALLS
    return found
