"""Stage: one model answers every arm of the questions."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from flout import formats, schemas
from flout.answering.margins import margin
from flout.data.images import ImageRef
from flout.models.ask import ask
from flout.models.model import Model
from flout.models.types import Reply, Request
from flout.storage.hashing import number
from flout.study import ORIGINAL


def questions_of_shard(sample: pd.DataFrame, index: int, shards: int) -> pd.DataFrame:
    """The questions of one shard. All questions about an image are in the same one."""
    return sample[sample["image_sha256"].map(number) % shards == index]


def answer(model: Model, sample: pd.DataFrame, arms: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Ill-formed rewrites are asked too, so that `subsets.csv` can show what they would do."""
    originals = sample.assign(modified_question=sample["question"], show_image=True, repeat=0)
    wordings = {
        arm: {
            row.question_id: row for row in schemas.rows(table.dropna(subset="modified_question"))
        }
        for arm, table in {ORIGINAL: originals, **arms}.items()
    }
    asked = [
        (question, arm, wording)
        for question in schemas.rows(sample)
        for arm, written in wordings.items()
        if (wording := written.get(question.question_id))
    ]
    requests = [
        Request(
            model.answer_prompt(
                formats.asked(question, wording.modified_question, _order(wording))
            ),
            ImageRef(question.image, question.image_sha256) if wording.show_image else None,
            model.config.answer.max_tokens,
            int(wording.repeat),
        )
        for question, _, wording in asked
    ]
    replies: dict[Request, Reply] = {}
    # A repeat gets a round of its own: in one batch with its original it could not differ.
    for repeat in sorted({request.index for request in requests}):
        batch = [request for request in requests if request.index == repeat]
        replies |= dict(zip(batch, ask(model, batch), strict=True))
    rows = [
        {
            "question_id": question.question_id,
            "arm": arm,
            "wording": wording.modified_question,
            "reply": reply.text,
            "status": reply.status,
            "cut_off": reply.cut_off,
            "model_version": reply.model_version + model.version_note,
            "margin": _margin(question, _order(wording), reply),
            "option_order": _order(wording),
            **{name: reply.usage.get(name) for name in schemas.USAGE},
        }
        for (question, arm, wording), reply in zip(
            asked, map(replies.__getitem__, requests), strict=True
        )
    ]
    return schemas.frame(rows, schemas.PREDICTIONS)


def _order(wording: Any) -> object:
    return getattr(wording, "option_order", None)


def _margin(question: Any, order: object, reply: Reply) -> float | None:
    if not reply.log_probs:
        return None
    form, options = formats.FORMATS[question.answer_type], formats.options_of(question, order)
    right = form.reply_for(question.majority_answers[0], options)
    return margin(reply.log_probs, right.strip().lower(), form.first_words(options))


def gather(shards: pd.DataFrame) -> pd.DataFrame:
    """One order, however the work was split."""
    return shards.sort_values(["question_id", "arm"])
