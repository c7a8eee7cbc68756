"""The declared columns of every parquet artifact, checked when it is written.

Those of the analyses are imported apart, so that an edit to them reruns no earlier job.
"""

from flout.schemas.files import conform, frame, read, read_all, read_arms, rows, write
from flout.schemas.study import (
    ATTRITION,
    CELLS,
    COSTS,
    FINDINGS,
    JUDGED_VOTES,
    JUDGEMENTS,
    METRICS,
    MODEL_VERDICTS,
    PERTURBATIONS,
    PREDICTIONS,
    QUESTIONS,
    REPLY_STATUSES,
    SAMPLE,
    SIGNIFICANCE,
    TASKS,
    USAGE,
    VERDICTS,
    VERIFICATION,
    VERIFIERS,
    VOTES,
)

__all__ = [
    "ATTRITION",
    "CELLS",
    "COSTS",
    "FINDINGS",
    "JUDGED_VOTES",
    "JUDGEMENTS",
    "METRICS",
    "MODEL_VERDICTS",
    "PERTURBATIONS",
    "PREDICTIONS",
    "QUESTIONS",
    "REPLY_STATUSES",
    "SAMPLE",
    "SIGNIFICANCE",
    "TASKS",
    "USAGE",
    "VERDICTS",
    "VERIFICATION",
    "VERIFIERS",
    "VOTES",
    "conform",
    "frame",
    "read",
    "read_all",
    "read_arms",
    "rows",
    "write",
]
