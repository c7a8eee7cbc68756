"""The paper's sample: half closed, half open, each as even over question types as supply allows."""

import logging

import pandas as pd

from flout.data.samplers import shuffled
from flout.storage.hashing import number

log = logging.getLogger(__name__)


def sample(questions: pd.DataFrame, size: int, seed: int) -> pd.DataFrame:
    """The head of one fixed order, so that a larger sample contains a smaller one.

    Types take turns within a group, and the two groups take turns; when one runs out, the others
    go on.
    """
    order = shuffled(questions, seed)
    type_ranks = {name: number(seed, name) for name in order["question_type"].unique()}
    order = order.assign(
        turn=order.groupby(["group", "question_type"]).cumcount(),
        type_rank=order["question_type"].map(type_ranks),
    ).sort_values(["turn", "type_rank"])
    order = order.assign(turn=order.groupby("group").cumcount()).sort_values(["turn", "group"])
    chosen = order.head(size)[questions.columns]
    closed = int((chosen["group"] == "closed").sum())
    if len(chosen) < len(questions) and abs(2 * closed - len(chosen)) > 1:
        log.warning("One group ran out of questions, so the sample is not half closed, half open.")
    return chosen
