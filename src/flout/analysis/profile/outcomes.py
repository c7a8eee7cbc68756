"""Stage: what became of every question under every way of asking. The gate rests on it too."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np
import pandas as pd

from flout import schemas
from flout.analysis.outcomes import outcomes
from flout.analysis.skill import RIGHT_FROM
from flout.schemas.profile import WAY_OUTCOMES
from flout.study import CONTROL, arm_name
from flout.study.perturbation import controls_with
from flout.study.ways import AGAIN, INSTRUCTIONS, Way

ROW = ["group", "model", "perturbation"]


def of_ways(
    sample: pd.DataFrame,
    arms: schemas.CheckedArms,
    metrics: Mapping[str, pd.DataFrame],
    own_verifiers: Mapping[str, Collection[str]],
    ways: Mapping[tuple[str, str], Way],
) -> pd.DataFrame:
    if not arms:
        return schemas.frame([], WAY_OUTCOMES)
    wordings = pd.concat(
        rewrites.reindex(columns=["question_id", "added_text", "suggested", "frame"]).assign(
            generator=arm[0],
            modifier=arm[1],
            has_later_turns=rewrites["later_turns"].map(len) > 0,
            **ways[arm]._asdict(),
        )
        for arm, (rewrites, _) in arms.items()
    )
    replies = pd.concat(scored.assign(model=model) for model, scored in metrics.items())
    is_blind = replies["arm"].isin([arm_name(CONTROL, one) for one in controls_with("no image")])
    blind = replies[is_blind].rename(columns={"answer": "blind_answer"})
    table = (
        outcomes(sample, arms, metrics, own_verifiers)
        .merge(wordings, on=["question_id", "generator", "modifier"])
        .merge(sample[["question_id", "question"]].assign(options=sample["choices"].map(len)))
        .merge(blind[["model", "question_id", "blind_answer"]], how="left")
        .assign(arm=lambda one: list(map(arm_name, one["generator"], one["modifier"])))
        .merge(replies[["model", "question_id", "arm", "abstained"]], how="left")
    )
    abstained = table["abstained"].astype("boolean").fillna(False)
    return schemas.conform(
        table.assign(modified_abstained=abstained)[list(WAY_OUTCOMES.columns)], WAY_OUTCOMES
    )


def rows_of(table: pd.DataFrame) -> Iterator[tuple[dict[str, str], pd.DataFrame]]:
    """Each row's names in `profile.csv`, with its outcomes. Closed questions come first."""
    for names, own in table.sort_values("group", kind="stable").groupby(ROW, sort=False):
        yield dict(zip(ROW, map(str, names), strict=True)), own


def counted(table: pd.DataFrame) -> pd.DataFrame:
    """The pairs that have both scores, with whether each answer `was_right` and `is_right`."""
    is_scored = table["original"].notna().to_numpy() & table["modified"].notna().to_numpy()
    pairs = table[table["due"].to_numpy(bool) & is_scored]
    return pairs.assign(
        was_right=pairs["original"] >= RIGHT_FROM, is_right=pairs["modified"] >= RIGHT_FROM
    )


def as_given_up(table: pd.DataFrame) -> pd.DataFrame:
    """Scored so that the drop is the share of right answers given up, which no gain offsets."""
    before, after = (
        np.where(table[side].isna(), np.nan, table[side] >= RIGHT_FROM)
        for side in ("original", "modified")
    )
    return table.assign(original=before, modified=np.minimum(before, after))


def control_of(own: pd.DataFrame) -> str:
    """The arm that differs from this one only in what the user says."""
    return AGAIN if own["has_later_turns"].any() else INSTRUCTIONS
