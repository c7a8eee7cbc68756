"""Stage: one model, one arm and one group of questions, against the original wording."""

from collections.abc import Collection
from dataclasses import asdict, replace

import pandas as pd

from flout import pairs, schemas, stats
from flout.comparison import compare
from flout.study import CELL_SUBSET, ORIGINAL, arm_name


def cell(
    sample: pd.DataFrame,
    rewrites: pd.DataFrame,
    verdicts: pd.DataFrame,
    metrics: pd.DataFrame,
    *,
    group: str,
    model: str,
    generator: str,
    modifier: str,
    seed: int,
    is_people: bool = False,
    own_verifiers: Collection[str] = (),
) -> pd.DataFrame:
    """A row for the cell itself, then a row for each other choice of pairs."""
    arm = arm_name(generator, modifier)
    # Verdicts come from the raters' own answers, so filtering by them would leave no drop.
    applied = verdicts.assign(verdict="unchecked", verified_by="none") if is_people else verdicts
    fates = pairs.fates(sample, rewrites, applied, metrics, arm)
    fates = fates[fates["group"] == group]
    subsets = {
        CELL_SUBSET: fates[fates["fate"] == pairs.COUNTED],
        "all": fates[fates["rewritten"]],
        "well_formed": fates[fates["well_formed"]],
        "verified": fates[fates["verdict"] == "accepted"],
        "common": fates[fates["common"] & fates["well_formed"]],
    }
    before, after = (
        pairs.scores(metrics, one, pairs.score_column(group)) for one in (ORIGINAL, arm)
    )
    scored = before.dropna().index.intersection(after.dropna().index)
    verified_by, rows = applied["verified_by"].iloc[0], []
    for subset, questions in subsets.items():
        result = compare(after, before, questions, binary=group == "closed", seed=seed)
        if not result.n:
            cause = pairs.tally(fates["fate"]) or f"the sample has no {group} questions"
            if subset == "verified" and verified_by == "none":
                cause = "nothing was verified"
            result = replace(result, reason=f"{result.reason} ({cause})")
        counted = scored.intersection(pd.Index(questions["question_id"])).sort_values()
        vqa_original, vqa_modified = _means(metrics, arm, "vqa_score", counted)
        rows.append(
            asdict(result)
            | {
                "subset": subset,
                "group": group,
                "model": model,
                "generator": generator,
                "modifier": modifier,
                "judge": next(iter(metrics["judge"]), None) if group == "open" else None,
                "verified_by": verified_by,
                "self_verified": verdicts["verifier"].isin(own_verifiers).any(),
                "vqa_original": vqa_original,
                "vqa_modified": vqa_modified,
                "vqa_drop_pct": stats.drop_pct(vqa_original, vqa_modified),
                "second_judge_drop_pct": stats.drop_pct(
                    *_means(metrics, arm, "second_judge_score", counted)
                ),
            }
        )
    return schemas.frame(rows, schemas.CELLS)


def _means(metrics: pd.DataFrame, arm: str, column: str, ids: pd.Index) -> tuple[float, float]:
    """Another score's original and modified means, over those of the pairs that have it."""
    both = pd.DataFrame({one: pairs.scores(metrics, one, column) for one in (ORIGINAL, arm)})
    both = both.reindex(ids).dropna()
    return both[ORIGINAL].mean(), both[arm].mean()
