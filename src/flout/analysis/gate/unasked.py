"""What the questions that are still unasked could bring to light, beyond a narrower interval.

The ordinary gate passes over what is too thin to judge. At an early look, that may be only what has
not been asked yet, and so must hold a pass back.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pandas as pd

from flout.analysis import evidence, skill
from flout.analysis.gate.checks import Gate
from flout.analysis.outcomes import with_truths
from flout.analysis.pairs import is_usable
from flout.analysis.verdict import Decision
from flout.english import listed
from flout.study import GROUPS


class Whole(NamedTuple):
    """The full sample, as far as it is known without asking a model."""

    questions: pd.DataFrame
    """With each one's `truth` and `position`."""
    wordings: pd.DataFrame
    """Those that may come to count: `question_id`, `group`, `perturbation`, `has_later_turns`."""

    @classmethod
    def of(
        cls,
        sample: pd.DataFrame,
        ways: Mapping[tuple[str, str], str],
        rewrites: Mapping[tuple[str, str], pd.DataFrame],
    ) -> "Whole":
        """`ways` has the gated arms. One without `rewrites` may get a wording for any question."""
        parts = []
        for arm, way in ways.items():
            part = sample[["question_id", "group"]].assign(perturbation=way, has_later_turns=False)
            if arm in rewrites:
                usable = rewrites[arm][is_usable(rewrites[arm])].set_index("question_id")
                part = part[part["question_id"].isin(usable.index)]
                part["has_later_turns"] = (
                    part["question_id"].map(usable["later_turns"].map(len)) > 0
                )
            parts.append(part)
        return cls(with_truths(sample), pd.concat(parts))


def awaited(gate: Gate, model: str, outcomes: pd.DataFrame, whole: Whole, alpha: float) -> str:
    """What a pass of this model has to wait for, if anything. `alpha` is the look's, for a pass."""
    if all(one.decision != Decision.WITHIN for one in gate.of(model)):
        return ""  # There is no pass to hold back.
    own = outcomes[outcomes["model"] == model]
    covered = {(one.group, one.perturbation) for one in gate.of(model) if one.is_covered}
    unskilled = (
        f"proof of its skill on {group} questions"
        for group in GROUPS
        if any(group == one for one, _ in covered)
        and _may_lack_skill(own[own["group"] == group], whole, alpha)
    )
    return "; ".join([*_thin_checks(own, whole, covered), *unskilled])


def _thin_checks(own: pd.DataFrame, whole: Whole, covered: set[tuple[str, str]]) -> Iterator[str]:
    """Even one that stays under 30 images has a say at the full size, if it looks to be over."""
    coming = whole.wordings[~whole.wordings["question_id"].isin(own["question_id"])]
    refused = own["modified_unsupported"] & ~own["original_unsupported"]
    if (refused & own["has_later_turns"]).any():  # The model takes no second turn.
        coming = coming[~coming["has_later_turns"]]
    for group, part in coming.groupby("group"):
        if thin := [one for one in part["perturbation"].unique() if (group, one) not in covered]:
            yield f"more {group} questions under {listed(thin)}"


def _may_lack_skill(own: pd.DataFrame, whole: Whole, alpha: float) -> bool:
    """`own` has one model's outcomes in one group."""
    asked = own.drop_duplicates("question_id")
    questions = whole.questions[whole.questions["group"] == asked["group"].iloc[0]]
    coming = questions[~questions["question_id"].isin(asked["question_id"])]
    if coming.empty:
        return False  # Its skill is final, and the gate has judged it.
    # As if it got all the others wrong, each in a way of its own.
    wrong = coming.assign(original=0.0, original_answer=coming["question_id"].map(repr))
    at_worst = pd.concat([asked[~asked["original_unsupported"].to_numpy(bool)], wrong])
    shown = evidence.skill_of(own, alpha)
    if shown is None:  # So far each kind of question has one true answer, which may not last.
        return skill.has_skill(at_worst) is not None
    return not shown or skill.is_stuck(at_worst)
