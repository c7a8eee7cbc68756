"""Stand-ins for the rewrites and votes still to come, so that later steps can be counted."""

from collections.abc import Collection, Iterable

import pandas as pd

from flout import schemas
from flout.config.verification import Verification
from flout.storage.hashing import digest
from flout.verification.by_people import shortfall

UNKNOWN = "(not asked yet)"
"""As its `reply`, it marks a placeholder among the rewrites."""


def with_rewrites(
    table: pd.DataFrame,
    sample: pd.DataFrame,
    inputs: Iterable[pd.DataFrame],
    unknown_images: Collection[str],
    arm: str,
) -> pd.DataFrame:
    """Well-formed ones of the usual length, with a claim to check, and each like no other."""
    has_failed = (table["status"] != "ok") & (table["attempts"] > 0)
    unknown = (table["status"] == "missing") | (
        has_failed & sample["image_sha256"].isin(unknown_images)
    )
    for earlier in (one for one in inputs if "reply" in one):
        unknown |= table["question_id"].isin(
            earlier.loc[earlier["reply"] == UNKNOWN, "question_id"]
        )
    marks = sample["question_id"].map(lambda key: f"x{digest(key, arm)[:8]}")
    filled = table.assign(
        modified_question=sample["question"].str.rstrip("?") + " near the " + marks + " fence?",
        added_text="near the fence",
        category="relational",
        status="ok",
        reply=UNKNOWN,
        source=None,
    )
    joined = pd.concat([table[~unknown], filled[unknown]]).sort_index()
    return schemas.conform(joined, schemas.PERTURBATIONS)


def with_votes(
    votes: pd.DataFrame, tasks: pd.DataFrame, settings: Verification
) -> tuple[pd.DataFrame, int]:
    """All the votes that the tasks need, and how many of those are missing."""
    lacking = shortfall(tasks, votes, settings)
    coming = (
        task._asdict() | {"rater": f"(to come {n})", "vote": f"x{digest(task.task_id, n)[:16]}"}
        for task in schemas.rows(lacking)
        for n in range(task.missing)
    )
    filled = pd.concat([votes, schemas.frame(coming, schemas.VOTES)], ignore_index=True)
    return filled, int(lacking.drop_duplicates("task_id")["missing"].sum())
