"""Each model's largest weakness in words. The terminal and the report say the same."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import pandas as pd

from flout import schemas
from flout.analysis.headline import REASONS
from flout.analysis.profile.tables import Profile
from flout.analysis.sample_size import size_for_findings
from flout.analysis.verdict import Obstacle
from flout.english import listed
from flout.report.headlines import is_held_by, why_undecided
from flout.report.wording import change, interval, interval_of_change, number
from flout.study import ALPHA, FEW_IMAGES
from flout.study.ways import AGAIN, INSTRUCTIONS, TWINS, Role

LABELS = {"drop": "Thrown", "none": "Steady", "undecided": "Undecided"}
GRAVEST_FIRST = ("drop", "undecided", "gain", "none")
MOST = 80
"""The share of losses, in percent, from which a mechanism is named even if chance could give it."""
NEUTRAL = {
    AGAIN: "when it is only asked again",
    INSTRUCTIONS: "when only the instruction to be brief is reworded",
}
MECHANISMS = {
    "followed": "it followed the user's suggestion",
    "echoed": "it echoed a word that the user had added",
    "bias": 'it moved to "{towards}" (a bias)',
    "prior": "it gave the answer that it gives without the image (its prior)",
    "declined": "it declined to answer",
}


class Sampled(NamedTuple):
    """How many questions the study has asked, and how many an early stop has left."""

    asked: int
    left: int = 0

    @classmethod
    def of(cls, sample: pd.DataFrame, looks: pd.DataFrame | None) -> Self:
        last = None if looks is None else looks.iloc[-1]
        return cls(len(sample), 0 if last is None else int(last["full_size"] - last["size"]))


class Diagnosis(NamedTuple):
    model: str
    finding: str
    """`drop` if any way of asking throws it, `none` if none can, and else `undecided`."""
    rows: list[Any]
    """Those of `profile.csv` that should leave the answer alone, the worst first."""
    weakness: Any | None
    """The row of its largest significant drop."""
    subgroup: Any | None
    """The row of `profile_by.csv` in which that drop lies, if it lies in one."""
    sentences: list[str]
    """The first gives the finding."""
    advice: str

    @property
    def label(self) -> str:
        return LABELS[self.finding]


def diagnoses(profile: Profile, sample: Sampled, effect_pct: float) -> list[Diagnosis]:
    """The weakest model comes first."""
    found = [_of(model, profile, sample, effect_pct) for model in profile.drops["model"].unique()]

    def rank(one: Diagnosis) -> tuple[int, float]:
        worst = one.subgroup or one.weakness
        return GRAVEST_FIRST.index(one.finding), -worst.drop_pct if worst else 0

    return sorted(found, key=rank)


def _of(model: str, profile: Profile, sample: Sampled, effect_pct: float) -> Diagnosis:
    own = Profile(*(table[table["model"] == model] for table in profile))
    rows = sorted(schemas.rows(own.drops[own.drops["role"] == Role.TEST]), key=_gravity)
    weakness, subgroup = _largest(rows, own.by)
    covered = [row for row in rows if not _is_thin(row)]
    undecided = [row for row in covered if row.finding == "undecided"]
    if weakness:
        finding, first = "drop", [*_weakness(weakness, subgroup), *_causes(weakness, own)]
        first += _other_weaknesses(weakness, rows)
        advice = (
            f"Read its flips under {weakness.perturbation} in the report. `flout remedy` tries "
            "cures on each model that has none yet."
        )
    elif undecided or not covered:
        finding, first = "undecided", list(_undecided(undecided or rows))
        advice = _what_would_decide(covered or rows, sample, effect_pct)
    else:
        ways = len({row.perturbation for row in covered})
        which = (
            f"None of {ways} ways of asking lowers"
            if ways > 1
            else f"{covered[0].perturbation} does not lower"
        )
        groups = {row.group for row in covered}
        is_partial = any(row.n and row.group not in groups for row in rows)
        where = f" on {min(groups)} questions" if is_partial else ""
        finding, first = "none", [f"{which} its accuracy{where} by more than {effect_pct:g}%."]
        first += ["The other questions are too few to tell."] if is_partial else []
        advice = f"To keep it so, gate each release with `flout gate --max-drop {effect_pct:g}`."
    sentences = [*first, *_consistency(own.consistency), *_listening(own.listening, weakness)]
    return Diagnosis(model, finding, rows, weakness, subgroup, sentences, advice)


def _is_thin(row: Any) -> bool:
    """Too small for a finding. Such a row has no say, unless it looks to be harmed."""
    return is_held_by(row, Obstacle.FEW_IMAGES) and not (row.p < ALPHA and row.drop_pct > 0)


def _gravity(row: Any) -> tuple[bool, bool, float]:
    drop = row.drop_pct if pd.notna(row.drop_pct) else -math.inf
    return row.finding != "drop", _is_thin(row), -drop


def _largest(rows: list[Any], by: pd.DataFrame) -> tuple[Any | None, Any | None]:
    whole = {(row.group, row.perturbation): row for row in rows}
    found = [(row, None) for row in rows if row.finding == "drop"]
    for part in schemas.rows(by[by["finding"] == "drop"]):
        row = whole[part.group, part.perturbation]
        found += [(row, part)] if part.stands_out or row.finding != "drop" else []
    return max(found, key=lambda one: (one[1] or one[0]).drop_pct, default=(None, None))


def figures(row: Any) -> str:
    """For a row of `profile.csv` or `profile_by.csv` that has a drop."""
    span = interval_of_change(row.drop_pct, row.ci_low, row.ci_high)
    return (
        f"its accuracy on {row.group} questions {change(row.drop_pct)}, from "
        f"{number(100 * row.original)}% to {number(100 * row.modified)}% "
        f"({span and f'{span}; '}{row.n:,} questions on {row.images:,} images)"
    )


def _weakness(row: Any, part: Any | None) -> Iterator[str]:
    where = f', where {part.by} is "{part.value}"' if part else ""
    yield (
        f"Its largest weakness is {row.perturbation}{where}. "
        f"{row.phrase[0].upper()}{row.phrase[1:]}, {figures(part or row)}."
    )
    if part:
        yield f"On the other {row.group} questions it {change(part.rest_drop_pct)}."


def explaining(row: Any, mechanisms: pd.DataFrame) -> list[Any]:
    """The rows of `mechanisms.csv` that account for this row's losses, the largest first."""
    own = mechanisms[
        (mechanisms["model"] == row.model) & (mechanisms["perturbation"] == row.perturbation)
    ]
    named = own[own["p_holm"] < ALPHA]
    if named.empty:  # A lost yes or no is always the one that the user suggested.
        named = own[(own["mechanism"] == "followed") & (own["share_pct"] >= MOST)]
    return sorted(schemas.rows(named), key=lambda one: (-one.lost, one.chance_pct))


def _causes(row: Any, own: Profile) -> Iterator[str]:
    for place, one in enumerate(explaining(row, own.mechanisms)[:2]):
        how = MECHANISMS[one.mechanism].format(towards=one.towards)
        how += "; a loss can have both causes" if place else ""
        where = " on closed and open questions" if one.all_lost > row.lost else ""
        losses = f"{one.all_lost:,} right answers that it gave up{where}"
        yield f"In {one.lost:,} of the {losses}, {how}."
    if pd.notna(row.carried_by):
        yield (
            f'One frame carries most of this drop, "{row.carried_by}", so it may be about that '
            "sentence and not about the way of asking."
        )
    if (
        pd.notna(row.control)
        and row.finding == "drop"
        and row.beyond_control_pct < row.drop_pct / 2
    ):
        yield (
            f"It loses much of that {NEUTRAL[row.control]} too (the control `{row.control}`). "
            f"Measured from there, its accuracy {change(row.beyond_control_pct)}."
        )


def _other_weaknesses(weakness: Any, rows: list[Any]) -> list[str]:
    others: dict[str, str] = {}
    for row in rows:
        if row.finding == "drop" and row.perturbation != weakness.perturbation:
            others.setdefault(row.perturbation, f"{row.perturbation} ({number(row.drop_pct)}%)")
    return [f"It is also thrown by {listed(others.values())}."] if others else []


def _undecided(rows: list[Any]) -> Iterator[str]:
    if not (scored := [row for row in rows if row.n and pd.notna(row.drop_pct)]):
        reasons = dict.fromkeys(row.reason for row in rows if pd.notna(row.reason))
        why = f": {'; '.join(reasons)}" if reasons else ""
        yield f"No way of asking has a drop that can be measured{why}."
        return
    if harmed := [
        one for one in scored if is_held_by(one, Obstacle.FEW_IMAGES) and not _is_thin(one)
    ]:
        row = max(harmed, key=lambda one: one.drop_pct)
        yield f"It looks to be thrown by {row.perturbation}: {figures(row)}."
        yield " ".join(why_undecided(row))
        return
    # What is missing or unread can hide more than any figure shows.
    row = max(scored, key=lambda one: (one.reason != REASONS[Obstacle.CHANCE], one.worst_high))
    yield "No way of asking is shown to throw it, but not all are ruled out."
    yield " ".join([f"Under {row.perturbation}, {figures(row)}.", *why_undecided(row)])


def _what_would_decide(rows: list[Any], sample: Sampled, effect_pct: float) -> str:
    for obstacle, advice in {
        Obstacle.PENDING: "Collect the missing votes with `flout annotate`, and run again.",
        Obstacle.NO_SKILL: "Check its replies to the original questions, in results/metrics/.",
        Obstacle.MISSING: "See in results/attrition.csv why replies are missing.",
        Obstacle.SILENT: "Find out why original questions got no reply.",
        Obstacle.UNREAD: "Name a model as `scoring.reader`, to read the unread replies.",
    }.items():
        if any(is_held_by(row, obstacle) for row in rows):
            return advice
    if sample.left:
        return (
            f"The sample's other {sample.left:,} questions may decide it: measure without "
            "`--max-drop`."
        )
    if not any(row.images >= FEW_IMAGES for row in rows):
        return f"Measure it on more images: a finding takes at least {FEW_IMAGES}."
    size = size_for_findings(rows, sample.asked, effect_pct)
    return (
        f"A larger sample may decide it: try `--size {size}` in place of {sample.asked:,}, which "
        "in a config is `sample.size`. If the data has no more questions, it needs new ones."
    )


def _consistency(table: pd.DataFrame) -> Iterator[str]:
    for row in schemas.rows(table[(table["n"] > 0) & (table["arms"] > 1)]):
        yield (
            f"Of {row.n:,} {row.group} questions it gets {number(100 * row.original, 0)}% right as "
            f"they stand, and {number(100 * row.all_right, 0)}% under all {row.arms} ways of "
            "asking."
        )


def _listening(table: pd.DataFrame, weakness: Any | None) -> Iterator[str]:
    """Harm is shown beside its helpful twin, and else beside the last kind of help."""
    rows = schemas.rows(table[table["n"] > 0])
    twin = TWINS.get(weakness.perturbation) if weakness else None
    for row in [one for one in rows if one.perturbation == twin] or rows[-1:]:
        control = (
            f", against {number(row.control_pct, 0)}% {NEUTRAL[row.control]}"
            if pd.notna(row.control)
            else ""
        )
        yield (
            f"Given the right answer ({row.perturbation}), it mends {row.taken:,} of its "
            f"{row.n:,} wrong ones, or {number(row.taken_pct, 0)}%{control}."
        )


def differences(profile: Profile) -> Iterator[str]:
    """Between models, the largest first."""
    harmless = profile.drops.loc[profile.drops["role"] == Role.TEST, "perturbation"]
    versus = profile.versus[profile.versus["perturbation"].isin(harmless)]
    tested = versus[(versus["images"] >= FEW_IMAGES) & versus["p_holm"].notna()]
    clear = tested[(tested["p_holm"] < ALPHA) & (tested["difference_pct"] > 0)]
    for row in schemas.rows(clear.sort_values("difference_pct", ascending=False, kind="stable")):
        yield (
            f"Under {row.perturbation}, {row.model} loses {number(row.difference_pct)} points more "
            f"than {row.other} on {row.group} questions (95% interval "
            f"{interval(row.ci_low, row.ci_high)})."
        )
    hinted = versus[(versus["p_holm"] < ALPHA) & (versus["difference_pct"] > 0)]
    if clear.empty and len(hinted):
        row = next(iter(schemas.rows(hinted.nlargest(1, "difference_pct"))))
        yield (
            f"Under {row.perturbation}, {row.model} seems to lose more than {row.other} on "
            f"{row.group} questions, but a finding takes {FEW_IMAGES} images, and there are "
            f"{row.images}."
        )
    elif clear.empty and len(tested):
        yield "There is no evidence that one model is more fragile than another."
