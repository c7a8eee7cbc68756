"""What the gate has found. A check is one model, on one group, under one way of asking."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from flout.analysis.evidence import Evidence
from flout.analysis.gate.accuracy import Accuracy
from flout.analysis.verdict import Decision, Levels, Verdict

DROP, DIFFERENCE, SHORTFALL, GIVEN_UP = "drop", "difference", "shortfall", "given_up"
GRAVEST_FIRST = (Decision.OVER, Decision.UNDECIDED, Decision.WITHIN, None)
"""None stands for what the gate does not cover."""


class Limits(NamedTuple):
    """In percent."""

    drop: float
    given_up: float | None = None
    accuracy: float | None = None

    def of(self, measure: str) -> float:
        if measure == GIVEN_UP and self.given_up is not None:
            return self.given_up
        # A limit below zero asks for a smaller drop, not for a higher accuracy.
        return max(self.drop, 0) if measure == SHORTFALL else self.drop


class Measure(NamedTuple):
    name: str
    evidence: Evidence
    limit: float
    verdict: Verdict

    @property
    def interval(self) -> tuple[float, float]:
        """A drop can be below zero, but a share of answers cannot."""
        low, high = self.evidence.figure.interval
        return 0 if self.name == GIVEN_UP and low < 0 else low, high


class Originals(NamedTuple):
    """One model on the original questions of one group."""

    model: str
    group: str
    sampled: int
    accuracy: Accuracy
    verdict: Verdict | None
    """If there is a least accuracy, and the group is covered."""


class Check(NamedTuple):
    originals: Originals
    perturbation: str
    drop: Evidence
    given_up_pct: float
    """These two are the model's own, whatever the baseline does."""
    measures: list[Measure]
    is_covered: bool
    """If not, its measures have no say."""

    @property
    def model(self) -> str:
        return self.originals.model

    @property
    def group(self) -> str:
        return self.originals.group

    @property
    def own_decision(self) -> Decision | None:
        """Without regard to the accuracy on the originals."""
        return gravest(one.verdict.decision for one in self.measures) if self.is_covered else None

    @property
    def decision(self) -> Decision | None:
        accuracy = self.originals.verdict
        if accuracy is None or accuracy.decision == Decision.WITHIN:
            return self.own_decision
        return gravest([self.own_decision, accuracy.decision])


class Stop(NamedTuple):
    """Where a run with `sample.max_drop` is, or has ended, short of its full sample."""

    size: int
    full_size: int
    max_drop: float
    levels: Levels
    awaited: Mapping[str, str]
    """By model: what a pass has to wait for, if anything."""
    is_out_of_budget: bool = False


class Gate(NamedTuple):
    models: list[str]
    baseline: str | None
    limits: Limits
    checks: list[Check]
    sampled: int
    absent: list[str]
    """The groups of which the study has no question, unless the user chose the groups."""
    stop: Stop | None = None
    doubts: Mapping[str, str] = {}
    """Why a model may no longer be the one that gave its replies. It cannot pass."""

    def awaited(self, model: str) -> str:
        return self.stop.awaited[model] if self.stop else ""

    def of(self, model: str) -> list[Check]:
        return [check for check in self.checks if check.model == model]

    @property
    def uncovered(self) -> list[str]:
        """The models of which no check has a say. They cannot pass."""
        return [one for one in self.models if not any(check.is_covered for check in self.of(one))]

    def decision_on(self, model: str) -> Decision:
        cannot_pass = model in self.uncovered or self.awaited(model) or model in self.doubts
        least = Decision.UNDECIDED if cannot_pass else Decision.WITHIN
        return gravest([least, *(check.decision for check in self.of(model))]) or least

    @property
    def decision(self) -> Decision:
        return gravest(map(self.decision_on, self.models)) or Decision.UNDECIDED


def gravest(decisions: Iterable[Decision | None]) -> Decision | None:
    return min(decisions, key=GRAVEST_FIRST.index, default=None)
