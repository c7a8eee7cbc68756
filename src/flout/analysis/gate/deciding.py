"""From the outcomes to the gate's checks: what is measured, what is covered, and the verdicts."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from flout.analysis import evidence
from flout.analysis.evidence import PAIR, SIDES, Evidence, Skills, figure_of
from flout.analysis.gate.accuracy import Accuracy
from flout.analysis.gate.checks import (
    DIFFERENCE,
    DROP,
    GIVEN_UP,
    SHORTFALL,
    Check,
    Gate,
    Limits,
    Measure,
    Originals,
)
from flout.analysis.profile.outcomes import as_given_up
from flout.analysis.verdict import USUAL, Decision, Levels, Obstacle, Verdict, verdict
from flout.errors import DataError, suggest
from flout.study import ALPHA, FEW_IMAGES, GROUPS
from flout.study.ways import Role

OUTSIDE = {
    Role.CONTROL: "it is a control",
    Role.HELP: "it helps the model to the right answer",
    Role.DOSE: "it is a dose",
    Role.OTHER_ANSWER: "it may change the right answer",
}
Cell = tuple[str, str]
"""A group and a way of asking."""


class _Found(NamedTuple):
    """A check before its verdicts, which depend on how many checks there are."""

    drop: Evidence
    given_up_pct: float
    measures: dict[str, Evidence]
    obstacles: list[Obstacle]
    """Why it must not pass, however few its images."""

    @property
    def has_a_say(self) -> bool:
        images = min(one.images for one in self.measures.values())
        return images >= FEW_IMAGES or bool(self.obstacles or self.drop.pending)


def gate(
    outcomes: pd.DataFrame,
    limits: Limits,
    models: Sequence[str],
    baseline: str | None = None,
    groups: Sequence[str] = (),
    perturbations: Sequence[str] = (),
    levels: Levels = USUAL,
) -> Gate:
    """What is named in `groups` or `perturbations` is covered even if it is too small to pass."""
    require_gated(outcomes, perturbations)
    tested = outcomes.loc[outcomes["role"] == Role.TEST, "perturbation"].unique()
    ways = [one for one in tested if one in perturbations or not perturbations]
    present = set(outcomes["group"].unique())
    chosen = [one for one in GROUPS if one in (groups or present)]
    by_model = {
        name: {
            group: outcomes[(outcomes["model"] == name) & (outcomes["group"] == group)]
            for group in chosen
        }
        for name in [*models, *([] if baseline is None else [baseline])]
    }
    checks = []
    for model in models:
        own, other = by_model[model], None if baseline is None else by_model[baseline]
        found = dict(_measured(own, other, ways, limits))
        covered = _covered(found, groups, perturbations)
        checks += list(_decided(model, own, found, covered, limits, levels))
    absent = [] if groups else [one for one in GROUPS if one not in present]
    return Gate(list(models), baseline, limits, checks, outcomes["question_id"].nunique(), absent)


def require_gated(
    outcomes: pd.DataFrame, names: Collection[str], controls: Collection[str] = ()
) -> None:
    """`controls` are those of the paper's tables, which the outcomes lack."""
    if not names:
        return
    roles = dict(outcomes[["perturbation", "role"]].drop_duplicates().to_numpy().tolist())
    valid = [name for name, role in roles.items() if role == Role.TEST]
    roles = dict.fromkeys(controls, Role.CONTROL) | {Role.DOSE.value: Role.DOSE} | roles
    for name in names:
        if name not in roles:
            raise DataError(f"The study has no way of asking '{name}'. {suggest(name, valid)}")
        if name not in valid:
            raise DataError(
                f"'{name}' is outside the gate, since {OUTSIDE[roles[name]]}. The gate can cover: "
                f"{', '.join(valid) or 'nothing'}."
            )


def _measured(
    own: Mapping[str, pd.DataFrame],
    other: Mapping[str, pd.DataFrame] | None,
    ways: Sequence[str],
    limits: Limits,
) -> Iterator[tuple[Cell, _Found]]:
    """`own` and `other` have the outcomes of the model and of its baseline, by group."""
    found = {}
    for group in own:
        tables = [one[group] for one in (own, other) if one is not None]
        skills = list(map(evidence.skill_of, tables))
        for way in ways:
            arms = [table[table["perturbation"] == way] for table in tables]
            found[group, way] = _of_arm(arms, skills, limits, len(own) * len(ways))
    is_compared = any(one.has_a_say for one in found.values())
    for cell, one in found.items():
        # What only the baseline cannot take would go unchecked, so the model's own drop counts.
        if is_compared and not one.has_a_say and one.drop.images >= FEW_IMAGES:
            rest = {name: shown for name, shown in one.measures.items() if name == GIVEN_UP}
            yield cell, one._replace(measures={DROP: one.drop} | rest)
        else:
            yield cell, one


def _of_arm(arms: Sequence[pd.DataFrame], skills: Skills, limits: Limits, checks: int) -> _Found:
    own, obstacles = arms[0], []
    drop, kept = evidence.of_drop(own, skills=skills[:1]), as_given_up(own)
    measures = {DROP: drop}
    for other in arms[1:]:
        measures = {
            DIFFERENCE: evidence.of_difference(own, other, skills=skills),
            SHORTFALL: evidence.of_shortfall(own, other, skills),
        }
        refused = own[own[[f"{side}_unsupported" for side in SIDES]].any(axis=1)]
        if refused[PAIR].merge(other)["due"].any():
            obstacles.append(Obstacle.TAKES_LESS)
    if limits.given_up is not None:
        measures[GIVEN_UP] = evidence.of_drop(kept, skills=skills[:1])
    if drop.images < FEW_IMAGES:
        written = own.loc[own["due"] | own["self_rejected"], "image_id"]
        obstacles += [Obstacle.OWN_VERIFIER] if written.nunique() >= FEW_IMAGES else []
    if any(
        one.images < FEW_IMAGES and one.figure.interval_at(ALPHA / checks)[0] > limits.of(name)
        for name, one in measures.items()
    ):
        obstacles += [Obstacle.LOOKS_OVER, Obstacle.FEW_IMAGES]
    given_up = figure_of(kept, [kept[side].to_numpy(float) for side in SIDES])
    return _Found(drop, given_up.value, measures, obstacles)


def _covered(
    found: Mapping[Cell, _Found], groups: Collection[str], ways: Collection[str]
) -> set[Cell]:
    """A named group needs some way of asking that is large enough, and a named way some group."""
    if groups and ways:
        return set(found)
    large = {cell for cell, one in found.items() if one.has_a_say}
    thin_groups = set(groups) - {group for group, _ in large}
    thin_ways = set(ways) - {way for _, way in large}
    return large | {
        (group, way) for group, way in found if group in thin_groups or way in thin_ways
    }


def _decided(
    model: str,
    own: Mapping[str, pd.DataFrame],
    found: Mapping[Cell, _Found],
    covered: Collection[Cell],
    limits: Limits,
    levels: Levels,
) -> Iterator[Check]:
    accuracies = {group: Accuracy.of(table) for group, table in own.items()}
    held = [
        group
        for group, one in accuracies.items()
        if limits.accuracy is not None and one.has_a_say(limits.accuracy)
    ]
    tests = max(1, len(held) + sum(len(found[cell].measures) for cell in covered))
    originals = {
        group: Originals(
            *(model, group, len(one.scores) + one.unsupported, one),
            one.verdict(limits.accuracy or 0, tests) if group in held else None,
        )
        for group, one in accuracies.items()
    }
    for (group, way), one in found.items():
        measures = []
        for name, shown in one.measures.items():
            decided = verdict(shown, limits.of(name), tests=tests, levels=levels)
            if one.obstacles and decided.decision != Decision.OVER:
                decided = Verdict(Decision.UNDECIDED, tuple(one.obstacles))
            measures.append(Measure(name, shown, limits.of(name), decided))
        is_covered = (group, way) in covered
        yield Check(originals[group], way, one.drop, one.given_up_pct, measures, is_covered)
