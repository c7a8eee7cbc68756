"""What became of each question in one arm: the single account behind cells and attrition."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from flout.formats import FORMATS
from flout.schemas.study import PASSING_VERDICTS as PASSING_VERDICTS
from flout.schemas.study import VERIFIED
from flout.study import CELL_SUBSET, ORIGINAL

TRUE_ANSWERS = tuple(dict.fromkeys(kind for one in FORMATS.values() for kind in one.kinds))
COUNTED = "counted"
UNSUPPORTED = "unsupported"
"""The status of what a model cannot take, and so was not asked; and the fate of such a pair."""


def scores(metrics: pd.DataFrame, arm: str, column: str) -> pd.Series:
    """One arm's scores by question id. NaN is no score."""
    return metrics[metrics["arm"] == arm].set_index("question_id")[column].astype(float)


def score_column(group: str) -> str:
    return next(one.score_column for one in FORMATS.values() if one.group == group)


def is_usable(rewrites: pd.DataFrame) -> pd.Series:
    """The rule for ill-formed rewrites: flout's own are left out, and recorded ones count."""
    return (rewrites["status"] == "ok") | (
        rewrites["as_given"] & rewrites["modified_question"].notna()
    )


def fates(
    sample: pd.DataFrame,
    rewrites: pd.DataFrame,
    verdicts: pd.DataFrame,
    metrics: pd.DataFrame,
    arm: str,
) -> pd.DataFrame:
    """The sample with `rewritten`, `well_formed` and `fate`: counted, or the first reason not.

    A pair is `due` if its rewrite counts and the model can take it, whatever it replied.
    """
    table = sample.merge(rewrites, on="question_id", validate="1:1").merge(
        verdicts, on="question_id", validate="1:1"
    )
    # In NumPy, since each analysis does this for every arm, and pandas is slow on small tables.
    before, after = (_replies(table, metrics, one) for one in (ORIGINAL, arm))
    usable, passes = is_usable(table).to_numpy(bool), table["verdict"].isin(PASSING_VERDICTS)
    supported = (before.status != UNSUPPORTED) & (after.status != UNSUPPORTED)
    reasons = [
        (~usable, table["status"].to_numpy(object)),
        (~passes.to_numpy(), table["verdict"].to_numpy(object)),
        (~supported, UNSUPPORTED),
        (~before.is_scored, "original_" + before.status),
        (~after.is_scored, "modified_" + after.status),
    ]
    fate = np.full(len(table), COUNTED, object)
    for applies, reason in reversed(reasons):
        fate = np.where(applies, reason, fate)
    added = {
        "rewritten": table["modified_question"].notna(),
        "well_formed": table["status"] == "ok",
        "supported": supported,
        "due": usable & passes & supported,
        "fate": pd.array(fate, "str"),
        "read": ~(before.is_unread | after.is_unread),
    }
    return table.assign(**added)


class _Replies(NamedTuple):
    """One arm's, with an entry for each question."""

    status: NDArray[np.object_]
    """As the reason why it has no score, if it has none."""
    is_scored: NDArray[np.bool_]
    is_unread: NDArray[np.bool_]


def _replies(table: pd.DataFrame, metrics: pd.DataFrame, arm: str) -> _Replies:
    rows = np.flatnonzero(metrics["arm"] == arm)
    ids = pd.Index(metrics["question_id"].array[rows].to_numpy(object), dtype=object)
    places = ids.get_indexer(pd.Index(table["question_id"].to_numpy(object), dtype=object))

    def of(column: str, absent: Any) -> NDArray[Any]:
        """A question without a reply has the place -1, and so gets what is appended."""
        values = metrics[column].array[rows].to_numpy(object, na_value=absent)
        return np.append(values, np.array([absent], object))[places]

    is_closed, status = (table["group"] == "closed").to_numpy(), of("status", "missing")
    score = np.where(is_closed, of("correct", None), of("judge_score", None))
    return _Replies(
        np.where(status == "ok", "unjudged", status), pd.notna(score), of("read", "") == "unread"
    )


def unread(metrics: pd.DataFrame, arm: str) -> set[str]:
    """The questions whose reply in this arm could not be read."""
    return set(metrics["question_id"][(metrics["arm"] == arm) & (metrics["read"] == "unread")])


def unsupported(metrics: pd.DataFrame, arm: str) -> set[str]:
    """The questions that the model cannot take in this arm."""
    return set(metrics["question_id"][(metrics["arm"] == arm) & (metrics["status"] == UNSUPPORTED)])


def subsets(fates: pd.DataFrame) -> dict[str, pd.Series]:
    """Which of `fates` each choice of pairs takes, if both replies were scored."""
    return {
        CELL_SUBSET: fates["fate"] == COUNTED,
        "all": fates["rewritten"],
        "well_formed": fates["well_formed"],
        "verified": fates["verdict"].isin(VERIFIED),
        "common": fates["common"] & fates["well_formed"],
        "read": (fates["fate"] == COUNTED) & fates["read"],
    }


def chosen(table: pd.DataFrame, subset: str, is_in: pd.Series) -> pd.DataFrame:
    """One subset's pairs. One that heeds no verdict has all its pairs, and so no weights."""
    return table[is_in].assign(weight=1) if subset in ("all", "well_formed") else table[is_in]


def true_answers(sample: pd.DataFrame) -> list[str]:
    """For each question, one of `TRUE_ANSWERS`."""
    formats = map(FORMATS.__getitem__, sample["answer_type"])
    return [
        one.kind(said[0]) for one, said in zip(formats, sample["majority_answers"], strict=True)
    ]


def tally(fates: pd.Series) -> str:
    """The reasons why questions were not counted, as `reason: how many`."""
    counts = Counter(one for one in fates.tolist() if one != COUNTED)
    return "; ".join(f"{reason}: {count}" for reason, count in sorted(counts.items()))
