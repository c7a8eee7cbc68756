"""The researcher's own verdicts on flips. They can only strike, and are never counted as votes."""

from pathlib import Path

import pandas as pd

from flout import schemas
from flout.verification.tasks import confirming
from flout.verification.votes.store import VoteStore

STRUCK = "struck_in_review"


def struck_in(folder: Path) -> set[str]:
    return {
        one.task.task_id for one in VoteStore(folder).votes().values() if one.value != "correct"
    }


def with_strikes(
    verdicts: pd.DataFrame, rewrites: pd.DataFrame, sample: pd.DataFrame, struck: set[str]
) -> pd.DataFrame:
    written = (
        schemas.rows(rewrites.dropna(subset="modified_question").merge(sample)) if struck else []
    )
    ids = [one.question_id for one in written if confirming(one).task_id in struck]
    is_struck = verdicts["question_id"].isin(ids)
    return verdicts.assign(
        verdict=verdicts["verdict"].mask(is_struck, STRUCK),
        finding=verdicts["finding"].mask(is_struck, "the researcher's own verdict, not blind"),
    )
