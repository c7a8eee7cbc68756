"""Stage: one model, one arm and one group of questions, against the original wording."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from typing import Any

import pandas as pd

from flout import schemas, stats
from flout.analysis import pairs
from flout.formats import YES_NO
from flout.stats import means
from flout.stats.comparison import Comparison, compare
from flout.stats.weights import repeated, weights
from flout.study import AGAINST_FILLER, CELL_SUBSET, CONTROL, ORIGINAL, arm_name
from flout.study.perturbation import baseline_arm, of_arm

SCORES = ["correct", "judge_score", "second_judge_score", "vqa_score", "margin", "answer"]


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
    is_people: bool = False,
    own_verifiers: Collection[str] = (),
    keeps_answer: bool = True,
) -> pd.DataFrame:
    """A row for the cell itself, then a row for each other choice of pairs or of baseline."""
    rows = cell_rows(
        *(sample, rewrites, verdicts, metrics),
        names={"group": group, "model": model, "generator": generator, "modifier": modifier},
        is_people=is_people,
        own_verifiers=own_verifiers,
        keeps_answer=keeps_answer,
    )
    return schemas.frame(rows, schemas.CELLS)


def cell_rows(
    sample: pd.DataFrame,
    rewrites: pd.DataFrame,
    verdicts: pd.DataFrame,
    metrics: pd.DataFrame,
    *,
    names: Mapping[str, str],
    is_people: bool,
    own_verifiers: Collection[str],
    keeps_answer: bool,
) -> list[dict[str, Any]]:
    """Those rows, before they are checked. `names` has the group, model, generator and modifier."""
    group, generator, modifier = names["group"], names["generator"], names["modifier"]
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
    asked = fates.filter(["question_id", "image_id", "answer_type", "weight"])
    subsets = {
        name: (ORIGINAL, pairs.chosen(asked, name, kept))
        for name, kept in pairs.subsets(fates).items()
    }
    if generator == CONTROL:
        subsets = {CELL_SUBSET: subsets[CELL_SUBSET]}
    elif (metrics["arm"] == baseline_arm()).any():
        subsets[AGAINST_FILLER] = (baseline_arm(), subsets[CELL_SUBSET][1])
    shared = {
        **names,
        "judge": next(iter(metrics["judge"]), None) if group == "open" else None,
        "verified_by": verified_by,
        "self_verified": verdicts["verifier"].isin(own_verifiers).any(),
        "struck_by_researcher": (fates["fate"] == "struck_in_review").sum(),
    }
    by_arm = {
        one: metrics.filter(["question_id", *SCORES])[metrics["arm"] == one].set_index(
            "question_id"
        )
        for one in {arm, *(baseline for baseline, _ in subsets.values())}
    }
    rows, column = [], pairs.score_column(group)
    measured: dict[tuple[Any, ...], tuple[Comparison, dict[str, Any], dict[str, Any]]] = {}
    for subset, (baseline, questions) in subsets.items():
        # Often several subsets are the very same pairs.
        key = (baseline, *questions.index, *weights(questions))
        if key not in measured:
            sides = by_arm[baseline], by_arm[arm]
            measured[key] = _measured(*sides, questions, column, group == "closed")
        result, figures, changed = measured[key]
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
        rows.append(asdict(result) | shared | figures | changed | {"subset": subset})
    return rows


def _measured(
    before: pd.DataFrame,
    after: pd.DataFrame,
    questions: pd.DataFrame,
    column: str,
    is_closed: bool,
) -> tuple[Comparison, dict[str, Any], dict[str, Any]]:
    """The comparison, the other scores and the changes of answer, from two arms' replies."""
    scored = before[column].dropna().index.intersection(after[column].dropna().index)
    questions = questions[scored.get_indexer(pd.Index(questions["question_id"])) >= 0].sort_values(
        "question_id"
    )
    result = compare(after[column], before[column], questions, binary=is_closed)
    questions = repeated(questions)
    before, after = (one.reindex(questions["question_id"]) for one in (before, after))
    figures = _other_scores(before, after) | _margins(before, after, questions)
    answers = before["answer"], after["answer"]
    return (
        result,
        figures,
        _changed(*answers, questions) | _shares_of_yes(*answers, questions),
    )


def _other_scores(before: pd.DataFrame, after: pd.DataFrame) -> dict[str, Any]:
    def averages(column: str) -> tuple[float, float]:
        """Over those of the pairs that have this score."""
        has_both = (before[column].notna() & after[column].notna()).to_numpy()
        return before[column][has_both].mean(), after[column][has_both].mean()

    vqa_original, vqa_modified = averages("vqa_score")
    return {
        "vqa_original": vqa_original,
        "vqa_modified": vqa_modified,
        "vqa_drop_pct": stats.drop_pct(vqa_original, vqa_modified),
        "second_judge_drop_pct": stats.drop_pct(*averages("second_judge_score")),
    }


def _margins(before: pd.DataFrame, after: pd.DataFrame, questions: pd.DataFrame) -> dict[str, Any]:
    """Over those of the pairs that have a margin on both sides."""
    if "margin" not in before or before["margin"].isna().all():
        return {}
    sides = [before["margin"], after["margin"]]
    both = pd.concat(sides, axis=1, keys=["original", "modified"]).astype(float)
    count = both.dropna().index.nunique()
    both = both.set_axis(questions["image_id"]).dropna()
    if both.empty:
        return {}
    drops = both["original"] - both["modified"]
    drop, low, high = means.mean(drops)
    found = {"n": count, **both.mean(), "drop": drop, "low": low, "high": high}
    return {f"margin_{name}": one for name, one in (found | {"p": means.p_value(drops)}).items()}


def _shares_of_yes(
    before: pd.Series, after: pd.Series, questions: pd.DataFrame
) -> dict[str, float]:
    """A wording can push a model towards one answer, and leave its accuracy as it was."""
    is_asked = (questions["answer_type"] == YES_NO.answer_type).to_numpy()
    return {
        "original_yes_pct": 100 * (before[is_asked] == "yes").mean(),
        "modified_yes_pct": 100 * (after[is_asked] == "yes").mean(),
    }


def _changed(before: pd.Series, after: pd.Series, questions: pd.DataFrame) -> dict[str, float]:
    """How often the answer is another, right or wrong."""
    differs = (before.fillna("") != after.fillna("")).to_numpy()
    share, low, high = means.share(pd.Series(differs, pd.Index(questions["image_id"])))
    return {"changed_pct": 100 * share, "changed_low": 100 * low, "changed_high": 100 * high}
