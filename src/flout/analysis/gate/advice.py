"""The sample that would decide a gate."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from flout.analysis import sample_size
from flout.analysis.gate.checks import GIVEN_UP, Check, Gate
from flout.analysis.sample_size import Estimate, Z
from flout.analysis.verdict import Decision, Obstacle, Verdict


def open_verdicts(gate: Gate, model: str) -> Iterator[Verdict]:
    """Those that keep this model from passing."""
    is_bare = model in gate.uncovered
    for check in gate.of(model):
        found = [one.verdict for one in check.measures if check.is_covered or is_bare]
        found += [check.originals.verdict] if check.originals.verdict else []
        yield from (one for one in found if one.decision == Decision.UNDECIDED)


def advised_size(gate: Gate) -> int | None:
    """None if the gate is decided, or if it is not for want of questions that it is open."""
    if gate.decision != Decision.UNDECIDED or gate.stop:
        return None
    growths = [one for model in gate.models for one in _growths(gate, model)]
    return sample_size.size(gate.sampled, max(growths)) if growths else None


def _growths(gate: Gate, model: str) -> Iterator[float]:
    covered = [check for check in gate.of(model) if check.is_covered]
    if any(
        Obstacle.CHANCE in one.obstacles and Obstacle.NO_SKILL not in one.obstacles
        for one in open_verdicts(gate, model)
    ):
        yield sample_size.growth([*_of_arms(covered), *_of_accuracy(gate, model)])
    thin = [
        one.evidence.images
        for check in covered or gate.of(model)
        for one in check.measures
        if Obstacle.FEW_IMAGES in one.verdict.obstacles and one.evidence.images
    ]
    thin += [
        one.accuracy.images
        for one in (check.originals for check in gate.of(model))
        if one.verdict and Obstacle.FEW_IMAGES in one.verdict.obstacles
    ]
    if thin:
        yield sample_size.to_cover(max(thin))


def _of_arms(checks: Sequence[Check]) -> Iterator[Estimate]:
    for check in checks:
        # Chance alone makes a model give up some right answers, and as many under each arm.
        given_up = [one.given_up_pct for one in checks if one.group == check.group]
        known = [one for one in given_up if not math.isnan(one)]
        for name, shown, limit, found in check.measures:
            if Obstacle.FEW_IMAGES in found.obstacles or math.isnan(shown.figure.value):
                continue
            worst = shown.worst
            yield Estimate(
                value=shown.figure.value,
                reach=worst.interval[1] - worst.value,
                error=100 * worst.ratio.error,
                limit=limit,
                usual=float(np.median(known)) if name == GIVEN_UP else 0,
                in_doubt=worst.value - shown.figure.value,
            )


def _of_accuracy(gate: Gate, model: str) -> Iterator[Estimate]:
    """With its sign turned, a least accuracy is a limit like the others."""
    for originals in {check.group: check.originals for check in gate.of(model)}.values():
        if originals.verdict and gate.limits.accuracy is not None:
            value, worst = originals.accuracy.figure.value, originals.accuracy.worst
            reach = worst.value - worst.low
            yield Estimate(
                -value, reach, reach / Z, -gate.limits.accuracy, -value, value - worst.value
            )
