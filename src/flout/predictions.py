"""Stage: one model answers every arm of the questions."""

from collections.abc import Mapping

import pandas as pd

from flout import schemas
from flout.hashing import number
from flout.images import ImageRef
from flout.models.ask import ask
from flout.models.model import Model
from flout.models.types import Request
from flout.study import ORIGINAL


def questions_of_shard(sample: pd.DataFrame, index: int, shards: int) -> pd.DataFrame:
    """The questions of one shard. All questions about an image are in the same one."""
    return sample[sample["image_sha256"].map(number) % shards == index]


def answer(model: Model, sample: pd.DataFrame, arms: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Ill-formed rewrites are asked too, so that `subsets.csv` can show what they would do."""
    wordings = {ORIGINAL: sample.set_index("question_id")["question"].to_dict()} | {
        arm: rewrites.set_index("question_id")["modified_question"].dropna().to_dict()
        for arm, rewrites in arms.items()
    }
    asked = [
        (question, arm, texts[question.question_id])
        for question in schemas.rows(sample)
        for arm, texts in wordings.items()
        if question.question_id in texts
    ]
    requests = [
        Request(
            model.answer_prompt(wording),
            ImageRef(question.image, question.image_sha256),
            model.config.answer.max_tokens,
        )
        for question, _, wording in asked
    ]
    rows = [
        {
            "question_id": question.question_id,
            "arm": arm,
            "wording": wording,
            "reply": reply.text,
            "status": reply.status,
            "cut_off": reply.cut_off,
            "model_version": reply.model_version,
            **{name: reply.usage.get(name) for name in schemas.USAGE},
        }
        for (question, arm, wording), reply in zip(asked, ask(model, requests), strict=True)
    ]
    return schemas.frame(rows, schemas.PREDICTIONS)


def gather(shards: pd.DataFrame) -> pd.DataFrame:
    """One order, however the work was split."""
    return shards.sort_values(["question_id", "arm"])
