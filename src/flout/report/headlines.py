"""Each model's finding, and each test between two models, as a sentence."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from flout import schemas
from flout.report.wording import interval, number, p_value
from flout.study import ALPHA, FEW_IMAGES

SCORES = {"closed": "accuracy on closed questions", "open": "score on open questions"}
LABELS = {"drop": "Drop", "gain": "Gain", "none": "No effect", "undecided": "Undecided"}


def leading(headline: pd.DataFrame) -> list[Any]:
    """A row for each model: its closed questions, unless it has only open ones."""
    ordered = headline.sort_values("n", key=lambda n: n == 0, kind="stable")
    first = {row.model: row for row in reversed(schemas.rows(ordered))}
    return [first[model] for model in headline["model"].unique()]


def sentence(row: Any) -> str:
    """For a row of `headline.csv`, to follow the model's name and the finding."""
    if not row.n:
        return "No question has both a rewrite and two scored replies."
    score = SCORES[row.group]
    if pd.isna(row.drop_pct):
        return f"It answered none of {row.n:,} questions correctly, so its {score} cannot drop."
    change = f"{'falls' if row.drop_pct >= 0 else 'rises'} by {number(abs(row.drop_pct))}%"
    before, after = (
        f"{number(100 * one)}%" if row.group == "closed" else number(one, 2)
        for one in (row.original, row.modified)
    )
    span = interval(row.ci_low, row.ci_high)
    evidence = f"95% interval of the drop {span}; " if span else ""
    text = (
        f"With modifiers its {score} {change}, from {before} to {after} "
        f"({evidence}{row.n:,} questions on {row.images:,} images)."
    )
    if row.images < FEW_IMAGES:
        return f"{text} A finding takes at least {FEW_IMAGES} images."
    if row.finding != "undecided":
        return text
    if row.ci_low > 0 or row.ci_high < 0:
        return (
            f"{text} That could be chance: the interval leaves out zero, but the test decides, "
            f"and its corrected p is {p_value(row.p_holm)}."
        )
    return f"{text} That could be chance."


def questions_for(row: Any, within_pct: float) -> int | None:
    """About how many questions with a rewrite would narrow the interval to this, either way."""
    half = (row.ci_high - row.ci_low) / 2
    if pd.isna(half) or half <= within_pct or row.images < FEW_IMAGES:
        return None
    return 100 * math.ceil(row.n * (half / within_pct) ** 2 / 100)


def differences(versus: pd.DataFrame) -> Iterator[str]:
    tested = versus[(versus["images"] >= FEW_IMAGES) & versus["p_holm"].notna()]
    clear = tested[(tested["p_holm"] < ALPHA) & (tested["difference_pct"] > 0)]
    for row in schemas.rows(clear):
        yield (
            f"On {row.group} questions, {row.model} loses {number(row.difference_pct)} points more "
            f"than {row.other} (95% interval {interval(row.ci_low, row.ci_high)})."
        )
    if len(tested) and clear.empty:
        yield "There is no evidence that one model is more fragile than another."
