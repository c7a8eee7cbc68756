"""Stage: one model, one arm and one group of questions, against the original wording."""

from collections.abc import Collection
from dataclasses import asdict, replace
from typing import Any

import pandas as pd

from flout import schemas, stats
from flout.analysis import pairs
from flout.formats import YES_NO
from flout.stats import means
from flout.stats.comparison import Comparison, compare, share_interval
from flout.stats.weights import repeated
from flout.study import AGAINST_FILLER, CELL_SUBSET, CONTROL, ORIGINAL, arm_name
from flout.study.perturbation import baseline_arm, of_arm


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
    keeps_answer: bool = True,
) -> pd.DataFrame:
    """A row for the cell itself, then a row for each other choice of pairs or of baseline."""
    arm, keeps_answer = (
        arm_name(generator, modifier),
        keeps_answer and of_arm(generator, modifier).keeps_answer,
    )
    # Verdicts come from the raters' own answers, so filtering by them would leave no drop.
    applied = (
        verdicts.assign(verdict="unchecked", verified_by="none", weight=1)
        if is_people
        else verdicts
    )
    fates = pairs.fates(sample, rewrites, applied, metrics, arm)
    fates, verified_by = fates[fates["group"] == group], applied["verified_by"].iloc[0]
    subsets = {
        name: (ORIGINAL, pairs.chosen(fates, name, kept))
        for name, kept in pairs.subsets(fates).items()
    }
    if generator == CONTROL:
        subsets = {CELL_SUBSET: subsets[CELL_SUBSET]}
    elif (metrics["arm"] == baseline_arm()).any():
        subsets[AGAINST_FILLER] = (baseline_arm(), subsets[CELL_SUBSET][1])
    shared = {
        "group": group,
        "model": model,
        "generator": generator,
        "modifier": modifier,
        "judge": next(iter(metrics["judge"]), None) if group == "open" else None,
        "verified_by": verified_by,
        "self_verified": verdicts["verifier"].isin(own_verifiers).any(),
        "struck_by_researcher": (fates["fate"] == "struck_in_review").sum(),
    }
    rows = []
    for subset, (baseline, questions) in subsets.items():
        before, after = (
            pairs.scores(metrics, one, pairs.score_column(group)) for one in (baseline, arm)
        )
        scored = before.dropna().index.intersection(after.dropna().index)
        questions = questions[questions["question_id"].isin(scored)].sort_values("question_id")
        result = compare(after, before, questions, binary=group == "closed", seed=seed)
        questions = repeated(questions)
        figures = _other_scores(metrics, baseline, arm, questions)
        figures |= _margins(metrics, baseline, arm, questions, seed)
        if not result.n:
            cause = pairs.tally(fates["fate"]) or f"the sample has no {group} questions"
            if subset == "verified" and verified_by == "none":
                cause = "nothing was verified"
            elif (fates["fate"] == pairs.COUNTED).any():
                cause = "none in this subset"
            result = replace(result, reason=f"{result.reason} ({cause})")
        elif not keeps_answer:
            reason = "the human answer may no longer hold, so only the change of answer is given"
            result, figures = Comparison("none", result.n, result.images, reason=reason), {}
        changed = _changed(metrics, baseline, arm, questions, seed)
        changed |= _shares_of_yes(metrics, baseline, arm, questions)
        rows.append(asdict(result) | shared | figures | changed | {"subset": subset})
    return schemas.frame(rows, schemas.CELLS)


def _both(
    metrics: pd.DataFrame, baseline: str, arm: str, column: str, questions: pd.DataFrame
) -> tuple[pd.Series, pd.Series]:
    before, after = (
        metrics[metrics["arm"] == one]
        .set_index("question_id")[column]
        .reindex(questions["question_id"])
        for one in (baseline, arm)
    )
    return before, after


def _other_scores(
    metrics: pd.DataFrame, baseline: str, arm: str, questions: pd.DataFrame
) -> dict[str, Any]:
    def averages(column: str) -> tuple[float, float]:
        """Over those of the pairs that have this score."""
        before, after = _both(metrics, baseline, arm, column, questions)
        has_both = before.notna() & after.notna()
        return before[has_both].mean(), after[has_both].mean()

    vqa_original, vqa_modified = averages("vqa_score")
    return {
        "vqa_original": vqa_original,
        "vqa_modified": vqa_modified,
        "vqa_drop_pct": stats.drop_pct(vqa_original, vqa_modified),
        "second_judge_drop_pct": stats.drop_pct(*averages("second_judge_score")),
    }


def _margins(
    metrics: pd.DataFrame, baseline: str, arm: str, questions: pd.DataFrame, seed: int
) -> dict[str, Any]:
    """Over those of the pairs that have a margin on both sides."""
    if "margin" not in metrics:
        return {}
    sides = _both(metrics, baseline, arm, "margin", questions)
    both = pd.concat(sides, axis=1, keys=["original", "modified"]).astype(float)
    count = both.dropna().index.nunique()
    both = both.set_axis(questions["image_id"]).dropna()
    if both.empty:
        return {}
    drops = both["original"] - both["modified"]
    drop, low, high = means.mean(drops)
    found = {"n": count, **both.mean(), "drop": drop, "low": low, "high": high}
    return {
        f"margin_{name}": one for name, one in (found | {"p": means.p_value(drops, seed)}).items()
    }


def _shares_of_yes(
    metrics: pd.DataFrame, baseline: str, arm: str, questions: pd.DataFrame
) -> dict[str, float]:
    """A wording can push a model towards one answer, and leave its accuracy as it was."""
    asked = questions[questions["answer_type"] == YES_NO.answer_type]
    before, after = _both(metrics, baseline, arm, "answer", asked)
    return {
        "original_yes_pct": 100 * (before == "yes").mean(),
        "modified_yes_pct": 100 * (after == "yes").mean(),
    }


def _changed(
    metrics: pd.DataFrame, baseline: str, arm: str, questions: pd.DataFrame, seed: int
) -> dict[str, float]:
    """How often the answer is another, right or wrong."""
    before, after = _both(metrics, baseline, arm, "answer", questions)
    differs = (before.fillna("") != after.fillna("")).to_numpy()
    low, high = share_interval(differs, questions["image_id"].to_numpy(), seed)
    share = 100 * differs.mean() if len(differs) else float("nan")
    return {"changed_pct": share, "changed_low": low, "changed_high": high}
