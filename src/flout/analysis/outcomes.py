"""Stage: what became of every question in every arm, whether or not it could be scored.

A verdict rests on this table rather than on the scored pairs, since what is missing counts too.
"""

from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from flout import schemas
from flout.analysis import pairs
from flout.formats import FORMATS, references
from flout.schemas.analysis import OUTCOMES
from flout.scoring.metrics import SILENT
from flout.study import ORIGINAL, arm_name

PAPERS_SCALES = {"closed": (0, 1), "open": (1, 10)}
"""The lowest and the highest score in the paper's tables. In this one all run from 0 to 1."""


def outcomes(
    sample: pd.DataFrame,
    arms: schemas.CheckedArms,
    metrics: Mapping[str, pd.DataFrame],
    own_verifiers: Mapping[str, Collection[str]],
) -> pd.DataFrame:
    """`own_verifiers` has, for each model, the verifiers that are that model."""
    sample, parts = with_truths(sample), []
    for model, scored in metrics.items():
        replies = _replies(scored, sample)
        for arm, tables in arms.items():
            part = pairs.fates(sample, *tables, scored, arm_name(*arm))
            for side, name in {"original": ORIGINAL, "modified": arm_name(*arm)}.items():
                own = replies[scored["arm"] == name].set_index("question_id").add_prefix(f"{side}_")
                part = part.join(own.rename(columns={f"{side}_score": side}), on="question_id")
            is_own = part["verifier"].isin(own_verifiers[model]) & part["supported"]
            part["self_rejected"] = is_own & part["well_formed"] & (part["verdict"] == "rejected")
            parts.append(part.assign(model=model, generator=arm[0], modifier=arm[1]))
    table = pd.concat(parts).reindex(columns=list(OUTCOMES.columns))
    flags = [name for name in table if str(name).endswith(("_unread", "_silent", "_unsupported"))]
    return schemas.conform(table.fillna(dict.fromkeys(flags, False)), OUTCOMES)


def with_truths(sample: pd.DataFrame) -> pd.DataFrame:
    truths = pd.DataFrame(map(_truth, schemas.rows(sample)), sample.index, ["truth", "position"])
    return sample.join(truths)


def _truth(question: Any) -> tuple[str, int | None]:
    """The true answer and, if the question has options, which of them that is."""
    if FORMATS[question.answer_type].is_lettered:
        # As they stand, since normalising would take the letter A for an article.
        right, shown = question.majority_answers[0], list(question.choices)
        return right, shown.index(right) if right in shown else None
    [truth] = references(question.majority_answers[:1], closed=question.group == "closed")
    options = references(question.choices, closed=question.group == "closed")
    has_position = FORMATS[question.answer_type].has_options and truth in options
    return truth, options.index(truth) if has_position else None


def _replies(metrics: pd.DataFrame, sample: pd.DataFrame) -> pd.DataFrame:
    is_open = metrics["question_id"].isin(sample.loc[sample["group"] == "open", "question_id"])
    lowest, highest = PAPERS_SCALES["open"]
    judged = (metrics["judge_score"].astype(float) - lowest) / (highest - lowest)
    return metrics[["question_id", "answer"]].assign(
        score=judged.where(is_open, metrics["correct"].astype(float)),
        unread=metrics["read"] == "unread",
        silent=metrics["status"].isin(SILENT),
        unsupported=metrics["status"] == pairs.UNSUPPORTED,
    )
