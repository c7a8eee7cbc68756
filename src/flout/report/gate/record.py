"""What `flout gate --json` gives, beside the format and the exit code."""

import math
from collections.abc import Iterable
from typing import Any

from flout.analysis.evidence import SIDES, Figure
from flout.analysis.gate.advice import advised_size
from flout.analysis.gate.checks import Check, Gate, Stop
from flout.analysis.verdict import Decision
from flout.english import listed
from flout.report.gate import reasons
from flout.report.gate.text import NOT_COVERED, worst_first

PASSED = "It is within the limits."


def record(gate: Gate, notes: Iterable[str]) -> dict[str, Any]:
    return {
        "verdict": gate.decision,
        "reason": _reason(gate),
        "baseline": gate.baseline,
        "advised_size": advised_size(gate),
        "stopped_early": gate.stop and _stop(gate.stop),
        "rows": [_row(check, gate) for one in gate.models for check in worst_first(gate.of(one))],
        "notes": list(notes),
    }


def _stop(stop: Stop) -> dict[str, Any]:
    return {
        **{name: getattr(stop, name) for name in ("size", "full_size", "max_drop")},
        "pass_alpha": stop.levels.passing,
        "fail_alpha": stop.levels.failing,
        "awaited": {model: text for model, text in stop.awaited.items() if text},
    }


def _reason(gate: Gate) -> str:
    if gate.decision == Decision.UNDECIDED:
        return " ".join(reasons.what_would_decide(gate))
    over = [one for one in gate.models if gate.decision_on(one) == Decision.OVER]
    return f"Over a limit: {listed(over)}." if over else "All that is covered is within the limits."


def _row(check: Check, gate: Gate) -> dict[str, Any]:
    own, accuracy = check.drop.figure, check.originals.accuracy.figure
    said = [*reasons.of_check(check, gate), *reasons.of_accuracy(check.originals, gate)]
    measures = {
        one.name: _figure("value", one.evidence.figure, one.interval)
        | {"limit": one.limit, "verdict": one.verdict.decision if check.is_covered else NOT_COVERED}
        for one in check.measures
    }
    if verdict := check.originals.verdict:
        figures = dict(zip(("value", "ci_low", "ci_high"), map(_plain, accuracy), strict=True))
        measures["accuracy"] = figures | {
            "n": check.originals.accuracy.n,
            "limit": gate.limits.accuracy,
            "verdict": verdict.decision,
        }
    return {
        "model": check.model,
        "group": check.group,
        "perturbation": check.perturbation,
        "verdict": check.decision or NOT_COVERED,
        "reason": " ".join([PASSED] * (check.decision == Decision.WITHIN) + said),
        **_figure("drop_pct", own, own.interval),
        "images": own.images,
        **dict(zip(SIDES, map(_plain, own.means), strict=True)),
        "accuracy_pct": _plain(accuracy.value),
        "given_up_pct": _plain(check.given_up_pct),
        **{name: getattr(check.drop, name) for name in ("missing", "unread", "unsupported")},
        "pending": check.drop.pending,
        "struck_by_researcher": check.drop.struck,
        "measures": measures,
    }


def _figure(name: str, figure: Figure, interval: tuple[float, float]) -> dict[str, Any]:
    low, high = map(_plain, interval)
    return {name: _plain(figure.value), "ci_low": low, "ci_high": high, "n": figure.n}


def _plain(value: float) -> float | None:
    """JSON has no NaN."""
    return round(float(value), 10) if math.isfinite(value) else None
