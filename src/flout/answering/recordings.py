"""Stage: recorded replies as the predictions that asking would have given."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from flout import schemas
from flout.data.supplied.recorded import ArmLabel, Recording
from flout.study import ORIGINAL, arm_name


def predictions_of(
    model: str, recording: Recording, sample: pd.DataFrame, arms: Sequence[ArmLabel]
) -> pd.DataFrame:
    rows = []
    for key, question in zip(sample["question_id"], sample["question"], strict=True):
        rows.append(_row(key, ORIGINAL, question, recording.originals[model].get(key)))
        for arm in arms:
            if (reply := recording.modified.get((model, arm), {}).get(key)) is not None:
                rows.append(_row(key, arm_name(*arm), recording.rewrites[arm][key].text, reply))
    return schemas.frame(rows, schemas.PREDICTIONS).sort_values(["question_id", "arm"])


def _row(question_id: str, arm: str, wording: str, reply: str | None) -> dict[str, Any]:
    return {
        "question_id": question_id,
        "arm": arm,
        "wording": wording,
        "reply": reply or "",
        "status": "ok" if reply else "missing",
        "cut_off": False,
        "model_version": "",
    }
