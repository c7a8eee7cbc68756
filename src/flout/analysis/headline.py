"""One drop for each model, over the paper's arms, and the difference between two models' drops."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import combinations
from typing import Any

import pandas as pd

from flout import schemas
from flout.analysis.paired import counted
from flout.schemas.analysis import HEADLINE, VERSUS
from flout.stats.comparison import compare
from flout.stats.difference import difference_of_drops
from flout.stats.multiplicity import holm
from flout.study import ALPHA, FEW_IMAGES, GROUPS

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
                | {"changed_pct": 100 * questions["changed"].mean()}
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
            ours, theirs = (_of(pairs, group, one) for one in (model, other))
            ours, theirs = ours.merge(theirs[PAIR]), theirs.merge(ours[PAIR])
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


def _of(pairs: pd.DataFrame, group: str, model: str) -> pd.DataFrame:
    return counted(pairs[(pairs["group"] == group) & (pairs["model"] == model)])


def _by_question(pairs: pd.DataFrame) -> pd.DataFrame:
    """A question counts once, with the mean over its arms."""
    changed = pairs["original_answer"].fillna("") != pairs["modified_answer"].fillna("")
    by_question = pairs.assign(changed=changed).groupby(["image_id", "question_id"], as_index=False)
    return by_question[["original", "modified", "changed"]].mean()
