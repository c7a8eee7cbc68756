"""`profile.csv` and `profile_versus.csv`: each model's drop under each way of asking."""

import math
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from flout import schemas
from flout.analysis import evidence
from flout.analysis.evidence import SIDES, Evidence, figure_of
from flout.analysis.headline import REASONS, changed_pct, columns_of, finding, mirrored
from flout.analysis.profile import frames
from flout.analysis.profile.outcomes import as_given_up, control_of, counted, rows_of
from flout.formats import YES_NO
from flout.schemas.profile import PROFILE, PROFILE_VERSUS
from flout.stats.multiplicity import holm
from flout.study.ways import Role

OTHER_ANSWER = "the right answer may no longer hold"


def profile(outcomes: pd.DataFrame, effect_pct: float) -> pd.DataFrame:
    """All its rows are one family of tests."""
    parts = list(rows_of(outcomes))
    by_name = {tuple(names.values()): own for names, own in parts}
    # Every arm has a row for each question, so any one of them shows the model's skill.
    an_arm = {(names["group"], names["model"]): own for names, own in parts}
    skills = {key: [evidence.skill_of(own)] for key, own in an_arm.items()}
    shown = [evidence.of_drop(own, skills=skills[one["group"], one["model"]]) for one, own in parts]
    has_drop = [own["role"].iloc[0] != Role.OTHER_ANSWER for _, own in parts]
    corrected = holm(pd.Series([one.p for one in shown], dtype=float).where(pd.Series(has_drop)))
    rows = []
    for (names, own), one, p_holm, is_tested in zip(parts, shown, corrected, has_drop, strict=True):
        row = (
            names
            | {name: own[name].iloc[0] for name in ("maxim", "role", "phrase")}
            | _shares(own, one)
        )
        if is_tested:
            control = by_name.get((names["group"], names["model"], control_of(own)))
            row |= found(one, p_holm, effect_pct) | _losses(own) | _against(own, control)
            row |= frames.spread(own) | {"worst_high": one.worst.interval[1]}
        else:
            row |= {"finding": "undecided", "reason": OTHER_ANSWER}
        rows.append({"lost": 0, "gained": 0, "frames": 0} | row)
    return schemas.frame(rows, PROFILE)


def found(shown: Evidence, p_holm: float, effect_pct: float) -> dict[str, Any]:
    """The drop, its test and its finding."""
    name, obstacles = finding(shown, p_holm, effect_pct)
    return (
        columns_of(shown.figure, "drop_pct")
        | dict(zip(SIDES, np.clip(shown.figure.means, 0, 1), strict=True))
        | {"p_holm": p_holm, "finding": name}
        | {"reason": "; ".join(REASONS[one] for one in obstacles) or None}
    )


def _shares(own: pd.DataFrame, shown: Evidence) -> dict[str, Any]:
    answers = ["answer_type", "original_answer", "modified_answer"]
    pairs = counted(own[["due", *SIDES, *answers]])
    due = own[["modified", "modified_silent", "modified_abstained"]][own["due"].to_numpy(bool)]
    yes_no = pairs[pairs["answer_type"] == YES_NO.answer_type]
    unanswered = due[["modified_silent", "modified_abstained"]].any(axis=1) | due["modified"].isna()
    said_yes = {side: yes_no[f"{side}_answer"].map({"yes": 100, "no": 0}) for side in SIDES}
    return {
        "n": shown.figure.n,
        "images": shown.figure.images,
        "changed_pct": changed_pct(own),
        "unanswered_pct": 100 * unanswered.astype(float).mean(),
        **{f"{side}_yes_pct": said_yes[side].astype(float).mean() for side in SIDES},
        "missing": shown.missing,
        "unread": shown.unread,
        "unsupported": shown.unsupported,
        "skill": shown.skills[0],
        "pending": shown.pending,
        "struck_by_researcher": shown.struck,
    }


def _losses(own: pd.DataFrame) -> dict[str, Any]:
    pairs, kept = counted(own[["due", *SIDES]]), as_given_up(own)
    return {
        "lost": (pairs["was_right"] & ~pairs["is_right"]).sum(),
        "gained": (~pairs["was_right"] & pairs["is_right"]).sum(),
        "given_up_pct": figure_of(kept, [kept[side].to_numpy(float) for side in SIDES]).value,
    }


def _against(own: pd.DataFrame, control: pd.DataFrame | None) -> dict[str, Any]:
    """The drop from the control's score. A model may change its answer at any second turn."""
    if control is None or control is own:
        return {}
    neutral = own["question_id"].map(counted(control).set_index("question_id")["modified"])
    figure = figure_of(own, [neutral.to_numpy(float), own["modified"].to_numpy(float)])
    if not figure.n:
        return {}
    return {
        "control": control["perturbation"].iloc[0],
        "beyond_control_pct": figure.value,
        "p_against_control": figure.ratio.p,
    }


def between_models(outcomes: pd.DataFrame) -> pd.DataFrame:
    """On the pairs that both have. Each test is made once, and is listed in both directions."""
    rows = []
    tested = outcomes[outcomes["role"] != Role.OTHER_ANSWER].sort_values("group", kind="stable")
    for (group, perturbation), part in tested.groupby(["group", "perturbation"], sort=False):
        models = part.groupby("model", sort=False)
        for (model, ours), (other, theirs) in combinations(models, 2):
            shown = evidence.of_difference(ours, theirs, skills=())
            row = {"group": group, "model": model, "perturbation": perturbation, "other": other}
            row |= columns_of(shown.figure, "difference_pct") | {"p_holm": shown.p}
            is_defined = not math.isnan(shown.figure.value)
            rows.append(row if is_defined else row | {"p": None, "p_holm": None})
    table = schemas.frame(rows, PROFILE_VERSUS)
    table["p_holm"] = table["p_holm"].groupby(table["group"]).transform(holm)
    both = pd.concat([table, mirrored(table)]).sort_index(kind="stable")
    return schemas.conform(both, PROFILE_VERSUS)
