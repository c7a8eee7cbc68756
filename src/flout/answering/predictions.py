"""Stage: one model answers every arm of the questions."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from flout import formats, schemas
from flout.answering.margins import margin
from flout.answering.remedy import hold_with_remedy
from flout.answering.talks import Replies, Talk
from flout.models.conversing import converse
from flout.models.model import Model
from flout.models.types import Reply
from flout.storage.hashing import number
from flout.study import ORIGINAL

Arms = Mapping[str, pd.DataFrame]
"""The rewrites, by the name of their arm."""


def questions_of_shard(sample: pd.DataFrame, index: int, shards: int) -> pd.DataFrame:
    """The questions of one shard. All questions about an image are in the same one."""
    return sample[sample["image_sha256"].map(number) % shards == index]


def answer(model: Model, sample: pd.DataFrame, arms: Arms) -> pd.DataFrame:
    [table] = answer_together(sample, [(model, arms)])
    return table


def answer_together(
    sample: pd.DataFrame, answerers: Sequence[tuple[Model, Arms]]
) -> list[pd.DataFrame]:
    """A table for each. They are one model under different remedies, which is loaded once."""
    asked = [(model, _talks(model, sample, arms)) for model, arms in answerers]
    conversations = [
        conversation
        for model, talks in asked
        for conversation in hold_with_remedy(model, [talk for _, talk in talks])
    ]
    held = iter(converse(answerers[0][0], conversations))
    return [
        schemas.frame((_row(model, *one, next(held)) for one in talks), schemas.PREDICTIONS)
        for model, talks in asked
    ]


def _talks(model: Model, sample: pd.DataFrame, arms: Arms) -> list[tuple[str, Talk]]:
    """Ill-formed rewrites are asked too, so that `subsets.csv` can show what they would do."""
    originals = (
        {"question_id": key, "modified_question": text, "status": "ok", "attempts": 0}
        for key, text in zip(sample["question_id"], sample["question"], strict=True)
    )
    wordings = {
        arm: {
            row.question_id: row for row in schemas.rows(table.dropna(subset="modified_question"))
        }
        for arm, table in {
            ORIGINAL: schemas.frame(originals, schemas.PERTURBATIONS),
            **arms,
        }.items()
    }
    system = (model.config.answer.system or "").strip()
    return [
        (arm, Talk.of(question, wording, system))
        for question in schemas.rows(sample)
        for arm, written in wordings.items()
        if (wording := written.get(question.question_id))
    ]


def _row(model: Model, arm: str, talk: Talk, replies: Replies) -> dict[str, Any]:
    question, wording, (*earlier, reply) = talk.question, talk.wording, replies
    return {
        "question_id": question.question_id,
        "arm": arm,
        "wording": wording.modified_question,
        "reply": reply.text,
        "status": reply.status,
        "cut_off": reply.cut_off,
        "model_version": reply.model_version + model.version_note,
        "margin": _margin(question, wording.option_order, reply),
        "option_order": wording.option_order,
        "later_turns": list(wording.later_turns),
        "earlier_replies": [one.text for one in earlier],
        "suggested": wording.suggested,
        **{name: reply.usage.get(name) for name in schemas.USAGE},
    }


def _margin(question: Any, order: object, reply: Reply) -> float | None:
    if not reply.log_probs:
        return None
    form, options = formats.FORMATS[question.answer_type], formats.options_of(question, order)
    right = form.reply_for(question.majority_answers[0], options)
    return margin(reply.log_probs, right.strip().lower(), form.first_words(options))


def gather(shards: pd.DataFrame) -> pd.DataFrame:
    """One order, however the work was split."""
    return shards.sort_values(["question_id", "arm"])
