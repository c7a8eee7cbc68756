"""An estimate: calls and dollars, the votes that are needed, and what the sample could detect."""

import math
from typing import NamedTuple

import pandas as pd

from flout import schemas
from flout.errors import ConfigError
from flout.runner.estimate.rehearsal import Rehearsal
from flout.runner.freshness.steps import Steps
from flout.stats import detectable
from flout.storage.hashing import digest
from flout.study import ALPHA, ORIGINAL, arm_name
from flout.verification import by_people
from flout.verification.tasks import tasks
from flout.verification.votes.quality import Tally
from flout.verification.votes.store import VoteStore

ACCURACY, DIFFERING = 0.75, 0.14
"""About those of the authors' data."""


class Outlook(NamedTuple):
    calls: pd.DataFrame
    votes: int | None
    """None unless people verify. It includes the planted checks."""
    closed_questions: int
    detectable_drop_pct: float


def outlook(steps: Steps, *, table5: bool) -> Outlook:
    if table5 and steps.obstacle:
        raise ConfigError(f"This study cannot have a table 5. {steps.obstacle}")
    rehearsal, study = Rehearsal(steps), steps.study
    rehearsal.write()
    votes, references = _votes(rehearsal, steps) if study.uses_votes else (None, None)
    rehearsal.run(references)
    if table5:
        rehearsal.train()
    closed = int((rehearsal.sample["group"] == "closed").sum())
    error = 100 * math.sqrt(DIFFERING / closed) / ACCURACY if closed else math.nan
    cells = len(study.rows) * len(study.arms)
    return Outlook(rehearsal.count.table(), votes, closed, detectable(error, ALPHA, cells))


def _votes(rehearsal: Rehearsal, steps: Steps) -> tuple[int | None, pd.DataFrame | None]:
    """How many are missing, and the references if they are the raters'."""
    settings, sample, study = steps.config.verification, rehearsal.sample, steps.study
    arms = {arm_name(*study.label(arm)): rehearsal.arms[arm] for arm in study.arms}
    listed = tasks(
        rehearsal.questions,
        sample,
        arms,
        kind=settings.task,
        originals=settings.originals,
        seed=steps.config.seed,
    )
    votes = by_people.counted_votes(
        listed, Tally(VoteStore(settings.folder).votes().values(), settings)
    )
    shortfall, waits = by_people.shortfall(listed, votes, settings), settings.by == "people"
    coming = (
        task._asdict() | {"rater": f"(to come {n})", "vote": f"x{digest(task.task_id, n)[:16]}"}
        for task in schemas.rows(shortfall)
        for n in range(task.missing * waits)
    )
    votes = pd.concat([votes, schemas.frame(coming, schemas.VOTES)], ignore_index=True)
    if settings.task == "answer":
        replies = votes[votes["arm"] != ORIGINAL].assign(
            reply=lambda table: table["vote"], status="ok"
        )
        rehearsal.judge("judge_votes", replies, sample, twice=False)
    if settings.has_people_row:
        rehearsal.judge("judge", by_people.predictions(votes, steps.config.seed), sample)
    missing, every = shortfall.drop_duplicates("task_id")["missing"].sum(), settings.checks.every
    with_checks = math.ceil(missing * every / (every - 1)) if every > 1 else int(missing)
    references = (
        by_people.with_references(sample, votes) if settings.references == "people" else None
    )
    return with_checks if waits else None, references
