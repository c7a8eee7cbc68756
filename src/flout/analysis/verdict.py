"""The one decision behind a finding of `none` and behind the gate: is a drop within its limits?"""

import math
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from flout.analysis.evidence import Evidence, Figure
from flout.study import ALPHA, FEW_IMAGES

FOR_POWER = 2
"""A sample that just decides, on average, does so half the time; twice that, four times in five."""


class Decision(StrEnum):
    WITHIN = "within"
    OVER = "over"
    UNDECIDED = "undecided"


class Obstacle(StrEnum):
    FEW_IMAGES = "few_images"
    PENDING = "pending"
    LOOKS_OVER = "looks_over"
    UNSUPPORTED = "unsupported"
    TAKES_LESS = "takes_less"
    NO_SKILL = "no_skill"
    NO_SKILL_IN_BASELINE = "no_skill_in_baseline"
    MISSING = "missing"
    SILENT = "silent"
    OWN_VERIFIER = "own_verifier"
    UNREAD = "unread"
    CHANCE = "chance"
    STOPPED = "stopped"


class Verdict(NamedTuple):
    decision: Decision
    obstacles: tuple[Obstacle, ...] = ()
    """Why it is undecided."""


class Levels(NamedTuple):
    """One less the confidence of the interval that a pass takes, and of that for a failure."""

    passing: float
    failing: float


USUAL = Levels(ALPHA, ALPHA)


def verdict(
    evidence: Evidence,
    limit: float,
    least: float = -math.inf,
    tests: int = 1,
    levels: Levels = USUAL,
) -> Verdict:
    """Whether the figure lies from `least` to `limit`, or over `limit`.

    One failure among several `tests` fails them all, so it is corrected for their number. A pass
    needs each of them to pass, which takes no correction.
    """
    if evidence.images < FEW_IMAGES and not evidence.pending:
        cause = [Obstacle.UNSUPPORTED] if evidence.unsupported else []
        return Verdict(Decision.UNDECIDED, (Obstacle.FEW_IMAGES, *cause))

    def is_over(one: Figure) -> bool:
        return (
            one.images >= FEW_IMAGES
            and one.value > limit
            and one.interval_at(levels.failing / tests)[0] > limit
        )

    def is_within(one: Figure) -> bool:
        if one.images < FEW_IMAGES:
            return False
        low, high = one.interval if levels == USUAL else one.interval_at(levels.passing)
        return least <= low and high <= limit

    if all(map(is_over, evidence.readings)):
        return Verdict(Decision.OVER)
    if evidence.pending:  # The pairs that wait for votes may be the ones that the model loses.
        return Verdict(Decision.UNDECIDED, (Obstacle.PENDING,))
    unskilled = zip(
        evidence.skills, (Obstacle.NO_SKILL, Obstacle.NO_SKILL_IN_BASELINE), strict=False
    )
    obstacles = [obstacle for skill, obstacle in unskilled if skill is False]
    figure, cases = evidence.figure, [*evidence.readings, evidence.worst]
    if all(map(is_within, cases)):
        return Verdict(Decision.UNDECIDED if obstacles else Decision.WITHIN, tuple(obstacles))

    # It is heading for a failure or for a pass. Would more of the same data take it there?
    is_failing = figure.value > limit or figure.value < least
    would = _are_on_one_side(evidence.readings if is_failing else cases, least, limit)
    if not would or is_over(figure) or is_within(figure) or figure.images < FEW_IMAGES:
        if evidence.missing and (not is_failing or figure.images < FEW_IMAGES):
            obstacles.append(Obstacle.MISSING)
        if evidence.hidden_by_silence and not is_failing:
            obstacles.append(Obstacle.SILENT)
        if evidence.hidden_by_own_verdicts and not is_failing:
            obstacles.append(Obstacle.OWN_VERIFIER)
        if evidence.unread:
            obstacles.append(Obstacle.UNREAD)
    if would or not obstacles:
        obstacles.append(Obstacle.CHANCE)
    return Verdict(Decision.UNDECIDED, tuple(obstacles))


def _are_on_one_side(figures: Sequence[Figure], least: float, limit: float) -> bool:
    sides = {(one.value > limit) - (one.value < least) for one in figures}
    return len(sides) == 1 and not any(
        math.isnan(one.value) or one.value in (least, limit) for one in figures
    )
