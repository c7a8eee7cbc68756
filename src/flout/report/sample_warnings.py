"""Warnings: where there is too little data, and where a conclusion hangs on the choice of pairs."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from flout import schemas
from flout.report.wording import number
from flout.study import ALPHA, CELL_SUBSET, FEW_IMAGES, arm_name

FEW_PAIRS = 100
CHECKS = {
    "well_formed": ("the well-formedness check", "well-formed rewrites"),
    "verified": ("verification", "verified rewrites"),
    "all": ("taking all pairs", "all pairs, whatever their checks and verdicts"),
    "common": ("taking only the questions common to all arms", "those questions"),
    "read": ("leaving out the replies that could not be read", "pairs with two readable replies"),
}


def too_few(sample: pd.DataFrame, cells: pd.DataFrame) -> Iterator[str]:
    if (images := sample["image_id"].nunique()) < FEW_IMAGES:
        yield f"The sample has too few images ({images}) to conclude anything."
    elif thin := ((cells["n"] < FEW_PAIRS) | (cells["images"] < FEW_IMAGES)).sum():
        yield (
            f"{thin} of {len(cells)} cells have too few pairs or images to conclude much from: "
            f"under {FEW_PAIRS} pairs, or under {FEW_IMAGES} images."
        )


def fragile(significance: pd.DataFrame, breakdowns: pd.DataFrame) -> Iterator[str]:
    """One warning for each column in which the pooled drop, or any one model's, is fragile."""
    pooled = breakdowns[breakdowns["by"] == "subset"]
    pooled = pooled.assign(subset=pooled["value"], p_holm=_bonferroni(pooled))
    rows = pd.concat([pooled, significance[significance["subset"].isin([CELL_SUBSET, *CHECKS])]])
    for (group, generator, modifier), column in rows.groupby(
        ["group", "generator", "modifier"], sort=False
    ):
        by_key = {(row.model, row.subset): row for row in schemas.rows(column)}
        flips = (
            (by_key[model, CELL_SUBSET], by_key[model, subset])
            for subset in CHECKS
            for model in column["model"].unique()
            if {(model, CELL_SUBSET), (model, subset)} <= by_key.keys()
        )
        for cell, other in flips:
            if _vanishes(cell, other) or _vanishes(other, cell):
                yield _warning(str(group), arm_name(str(generator), str(modifier)), cell, other)
                break


def _bonferroni(pooled: pd.DataFrame) -> pd.Series:
    return pooled["p_clustered"] * pooled.groupby(["group", "value"])["n"].transform("size")


def _vanishes(clear: Any, other: Any) -> bool:
    """Fewer pairs alone can cost significance, so the drop also has to halve."""
    if (
        min(clear.images, other.images) < FEW_IMAGES
        or not clear.p_holm < ALPHA
        or not clear.drop_pct
    ):
        return False
    share = other.drop_pct / clear.drop_pct
    return bool(share < 0 or (share < 0.5 and not other.p_holm < ALPHA))


def _warning(group: str, arm: str, cell: Any, other: Any) -> str:
    check, pairs = CHECKS[other.subset]
    scope = f"for {cell.model}" if cell.model else "over all models"
    verdict = f"does not survive {check}" if cell.p_holm < ALPHA else "depends on which pairs count"
    return (
        f"On {group} questions, the column {arm} {verdict}. Its drop "
        f"{scope} is {number(cell.drop_pct)}% in the tables ({cell.n:,} pairs), and "
        f"{number(other.drop_pct)}% on {pairs} ({other.n:,} pairs)."
    )
