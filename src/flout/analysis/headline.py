"""One drop for each model, over the paper's arms, and the difference between two models' drops."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from itertools import combinations
from typing import Any

import pandas as pd

from flout import schemas
from flout.analysis.paired import changed, counted
from flout.schemas.analysis import HEADLINE, VERSUS
from flout.stats.comparison import compare
from flout.stats.difference import difference_of_drops
from flout.stats.multiplicity import holm
from flout.stats.weights import weights
from flout.study import ALPHA, CONTROL, FEW_IMAGES, GROUPS

PAIR = ["image_id", "question_id", "generator", "modifier"]


def by_model(
    pairs: pd.DataFrame, models: Sequence[str], effect_pct: float, seed: int
) -> pd.DataFrame:
    rows = []
    for group in GROUPS:
        for model in models:
            questions = _by_question(_of(pairs, group, model))
            scores = questions.set_index("question_id")
            result = compare(
                scores["modified"], scores["original"], questions, binary=False, seed=seed
            )
            rows.append(
                asdict(result)
                | {"group": group, "model": model, "p": result.p_clustered}
                | {
                    "changed_pct": 100
                    * (questions["changed"] * questions["weight"]).sum()
                    / (questions["weight"].sum() or math.nan)
                }
            )
    table = pd.DataFrame(rows)
    table["p_holm"] = table["p"].groupby(table["group"]).transform(holm)
    table["finding"] = [finding(row, effect_pct) for row in schemas.rows(table)]
    too_few = table["images"].between(1, FEW_IMAGES - 1)
    table["reason"] = table["reason"].mask(too_few, f"a finding takes {FEW_IMAGES} images")
    return schemas.conform(table[list(HEADLINE.columns)], HEADLINE)


def finding(row: Any, effect_pct: float) -> str:
    """A drop that is not significant is `none` only if the interval rules out one that matters."""
    if row.images < FEW_IMAGES:
        return "undecided"
    if row.p_holm < ALPHA and pd.notna(row.drop_pct):
        return "drop" if row.drop_pct > 0 else "gain"
    return "none" if -effect_pct <= row.ci_low and row.ci_high <= effect_pct else "undecided"


def between_models(pairs: pd.DataFrame, models: Sequence[str], seed: int) -> pd.DataFrame:
    """On the pairs that both have. Each test is made once, and is listed in both directions."""
    rows = []
    for group in GROUPS:
        for model, other in combinations(models, 2):
            both = pairs[pairs["model"].isin([model, other])]
            both = both[both.duplicated(PAIR, keep=False)]
            ours, theirs = (_of(both, group, one) for one in (model, other))
            found = difference_of_drops(_by_question(ours), _by_question(theirs), seed)
            rows.append({"group": group, "model": model, "other": other, **found._asdict()})
    table = schemas.frame(rows, VERSUS)
    table["p_holm"] = table["p"].groupby(table["group"]).transform(holm)
    mirrored = table.assign(
        model=table["other"],
        other=table["model"],
        difference_pct=0 - table["difference_pct"],
        ci_low=0 - table["ci_high"],
        ci_high=0 - table["ci_low"],
    )
    order = {name: place for place, name in enumerate(dict.fromkeys([*GROUPS, *models]))}
    both = pd.concat([table, mirrored])
    return schemas.conform(
        both.sort_values(["group", "model", "other"], key=lambda one: one.map(order)), VERSUS
    )


def before_and_after(pairs: pd.DataFrame, models: Sequence[str], seed: int) -> pd.DataFrame:
    """The drop on all well-formed pairs, and on those that count."""
    unchecked = pairs.assign(counted=pairs["well_formed"], weight=None)
    before, after = (by_model(one, models, 0, seed) for one in (unchecked, pairs))
    columns = after.assign(before_pct=before["drop_pct"], after_pct=after["drop_pct"])
    return columns[["group", "model", "before_pct", "after_pct", "ci_low", "ci_high"]]


def _of(pairs: pd.DataFrame, group: str, model: str) -> pd.DataFrame:
    """With each pair's `share` of its question, which counts once.

    An audit does not know how many of a question's arms would pass, so it goes by the well-formed.
    """
    own = pairs[
        (pairs["group"] == group) & (pairs["model"] == model) & (pairs["generator"] != CONTROL)
    ]
    is_audit = "weight" in own and own["weight"].notna().any()
    arms = (
        own["well_formed" if is_audit else "counted"]
        .astype(float)
        .groupby(own["question_id"].to_numpy())
        .transform("sum")
    )
    return counted(own.assign(share=weights(own).to_numpy() / arms.to_numpy().clip(min=1)))


def _by_question(pairs: pd.DataFrame) -> pd.DataFrame:
    """The mean over a question's arms, and its `weight`."""
    parts = pairs[["original", "modified"]].assign(changed=changed(pairs), weight=1)
    shares = parts.astype(float).mul(pairs["share"].to_numpy(), axis=0)
    sums = shares.groupby([pairs["image_id"], pairs["question_id"]]).sum()
    return (
        sums.div(sums["weight"], axis=0)
        .round(12)
        .assign(weight=sums["weight"].round(12))
        .reset_index()
    )
