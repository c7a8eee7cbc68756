"""What the gate prints: for each model its accuracy, and a line for each check, the worst first."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from tabulate import tabulate

from flout.analysis.gate.checks import (
    DIFFERENCE,
    DROP,
    GIVEN_UP,
    GRAVEST_FIRST,
    SHORTFALL,
    Check,
    Gate,
    Measure,
    Originals,
)
from flout.analysis.verdict import Decision
from flout.english import listed
from flout.report.caveats import Caveat
from flout.report.gate import reasons
from flout.report.wording import interval, number

NOT_COVERED = "not covered"


def lines(gate: Gate) -> Iterator[str]:
    for model in sorted(gate.models, key=lambda one: GRAVEST_FIRST.index(gate.decision_on(one))):
        checks = worst_first(gate.of(model))
        yield f"{model}: {gate.decision_on(model)}."
        for originals in {check.group: check.originals for check in gate.of(model)}.values():
            yield from (f"  {line}" for line in _accuracy(originals, gate))
        yield from (f"  {line}" for line in _table(checks, gate).splitlines())
        yield from (f"  {line}" for line in _remarks(checks, gate))
        yield from (f"  {line}" for line in reasons.of_awaited(model, gate))
    for group in gate.absent if gate.checks else []:
        yield f"Not covered: {group} questions, of which the study has none."
    yield from reasons.of_stop(gate)
    if gate.decision == Decision.UNDECIDED:
        yield from reasons.what_would_decide(gate)


def worst_first(checks: Iterable[Check]) -> list[Check]:
    def rank(check: Check) -> tuple[int, float]:
        excesses = (one.evidence.figure.value - one.limit for one in check.measures)
        excess = max((one for one in excesses if not math.isnan(one)), default=-math.inf)
        return GRAVEST_FIRST.index(check.own_decision), -excess

    return sorted(checks, key=rank)


def notes(caveats: Iterable[Caveat], gate: Gate, models: Collection[str | None]) -> Iterator[str]:
    """The caveats that bear on these models, in the gate's groups. They change no verdict."""
    groups = {check.group for check in gate.checks}
    shown = [
        one
        for one in caveats
        if not one.is_detail and one.model in (None, *models) and one.group in (None, *groups)
    ]
    for one in shown:
        scope = ", ".join(filter(None, (one.model, one.group)))
        yield f"{'Warning' if one.is_warning else 'Note'}{scope and f' ({scope})'}: {one.text}"
    if any(one.group == "open" for one in shown):
        yield "Unlike the verdicts, notes on modifiers score open answers from 1 to 10."


def _accuracy(originals: Originals, gate: Gate) -> Iterator[str]:
    accuracy = originals.accuracy
    if accuracy.n:
        value, low, high = accuracy.figure
        yield (
            f"Its accuracy on {_count(accuracy.n, originals.sampled)} original {originals.group} "
            f"questions is {number(value)}% (95% interval {interval(low, high) or 'none'})."
        )
    elif originals.sampled:
        yield f"No original {originals.group} question has a scored reply."
    yield from reasons.of_accuracy(originals, gate)


def _count(n: int, sampled: int) -> str:
    return f"{n:,} of {sampled:,}" if n < sampled else f"{n:,}"


def _table(checks: Sequence[Check], gate: Gate) -> str:
    rows = [_row(check, gate) for check in checks if check.drop.figure.n]
    if not rows:
        return ""
    align = ["left", *["right"] * (len(rows[0]) - 2), "left"]
    return tabulate(rows, "keys", "plain", colalign=align, disable_numparse=True)


def _row(check: Check, gate: Gate) -> dict[str, str]:
    """A figure that has a limit also has its interval."""
    own, measures = check.drop.figure, {one.name: one for one in check.measures}
    row = {
        "way": check.perturbation,
        "questions": f"{_count(own.n, check.originals.sampled)} {check.group}",
        "accuracy %": " to ".join(number(100 * one) for one in own.means),
        "drop %": _spanned(measures.get(DROP)) or number(own.value),
    }
    if gate.baseline is not None:
        row["less baseline's"] = _spanned(measures.get(DIFFERENCE))
        row["shortfall %"] = _spanned(measures.get(SHORTFALL))
    row["given up %"] = _spanned(measures.get(GIVEN_UP)) or number(check.given_up_pct)
    return row | {"verdict": check.own_decision or NOT_COVERED}


def _spanned(measure: Measure | None) -> str:
    if measure is None:
        return ""
    value, span = number(measure.evidence.figure.value), interval(*measure.interval)
    return f"{value} ({span})" if span else value


def _remarks(checks: Sequence[Check], gate: Gate) -> Iterator[str]:
    """Checks with the same verdict and the same reasons share a line."""
    alike = defaultdict(list)
    for check in checks:
        if said := " ".join(reasons.of_check(check, gate)):
            alike[check.own_decision or NOT_COVERED, check.group, said].append(check.perturbation)
    for (verdict, group, said), ways in alike.items():
        is_all = 1 < len(ways) == sum(check.group == group for check in checks)
        which = "every way of asking" if is_all else listed(ways)
        yield f"{verdict.capitalize()}: {which}, on {group} questions. {said}"
