"""Why a check has its verdict, and what would decide those that are open."""

from collections.abc import Iterator

from flout.analysis.gate.advice import advised_size, open_verdicts
from flout.analysis.gate.checks import (
    DIFFERENCE,
    DROP,
    GIVEN_UP,
    SHORTFALL,
    Check,
    Gate,
    Measure,
    Originals,
)
from flout.analysis.verdict import Decision, Obstacle
from flout.english import listed
from flout.report.wording import number
from flout.study import FEW_IMAGES

NO_BETTER = "is not significantly better on the original questions than the commonest answer"
MEASURES = {
    DROP: "The drop",
    DIFFERENCE: "Its drop less the baseline's",
    SHORTFALL: "The shortfall from the baseline's accuracy",
    GIVEN_UP: "The share of right answers given up",
}
CONVERSATION = (
    "A second turn or several images need a model that takes a conversation, such as a function "
    "whose parameter is named `messages`."
)
NOT_JUDGED = "The run stopped early for another limit, so this one is not judged."
REMEDIES = {
    Obstacle.PENDING: "Collect the missing votes with `flout annotate`, and run again.",
    Obstacle.UNSUPPORTED: CONVERSATION,
    Obstacle.TAKES_LESS: CONVERSATION,
    Obstacle.NO_SKILL: "Only a model that beats the commonest answer can pass. Check its replies "
    "in results/metrics/. If it is only just better, a larger `--size` will show that.",
    Obstacle.NO_SKILL_IN_BASELINE: "Name a `--baseline` that beats the commonest answer.",
    Obstacle.MISSING: "The missing replies may decide it. The target results/attrition.csv says "
    "why they are missing; any that were cut off need a higher `answer.max_tokens`.",
    Obstacle.SILENT: "Find out why original questions got no reply, and ask them again under a "
    "new `revision`.",
    Obstacle.OWN_VERIFIER: "Name another model as `verification.model`, or ask people.",
    Obstacle.UNREAD: "A reader for the unread replies may decide it: name a model as "
    "`scoring.reader`. Any that were cut off need a higher `answer.max_tokens`.",
}


def of_check(check: Check, gate: Gate) -> list[str]:
    """Sentences on all but the accuracy on the originals. A plain pass has none."""
    found = []
    if not check.is_covered:
        found += [_too_thin(check)]
    for one in check.measures if check.is_covered else []:
        if one.verdict.decision == Decision.OVER:
            found += [f"{MEASURES[one.name]} is over the limit of {one.limit:g}."]
        elif check.own_decision == Decision.UNDECIDED:
            found += [_obstacle(obstacle, one, check) for obstacle in one.verdict.obstacles]
    if waiting := check.drop.pending:
        found += [f"This rests on the votes so far: {waiting:,} pairs wait for theirs."]
    if struck := check.drop.struck:
        found += [f"{struck:,} pairs are left out, since the researcher struck them, not blind."]
    if left_out := check.drop.unsupported:
        found += [f"{left_out:,} pairs are left out, since it cannot take them."]
    if gate.baseline is not None and check.measures[0].name == DROP:
        found += ["The baseline cannot take these, so the limit is on the model's own drop."]
    elif theirs := check.measures[0].evidence.unsupported - left_out:
        found += [f"{theirs:,} pairs are left out, since the baseline cannot take them."]
    return list(dict.fromkeys(filter(None, found)))


def of_accuracy(originals: Originals, gate: Gate) -> list[str]:
    verdict, accuracy, least = originals.verdict, originals.accuracy, gate.limits.accuracy
    if verdict is None or verdict.decision == Decision.WITHIN:
        return []
    if Obstacle.STOPPED in verdict.obstacles:
        return [NOT_JUDGED]
    if verdict.decision == Decision.OVER:
        return [f"Its accuracy is below the least allowed, {least:g}%."]
    if Obstacle.FEW_IMAGES in verdict.obstacles:
        return [f"It looks to be below the least allowed, {least:g}%. {_few(accuracy.images)}"]
    doubts = {"missing": accuracy.missing, "unread": int(accuracy.is_unread.sum())}
    counts = [f"{count:,} {kind}" for kind, count in doubts.items() if count]
    counted = f"With {listed(counts)} replies counted as wrong, its" if counts else "Its"
    return [f"{counted} accuracy could be {number(accuracy.worst.low)}%, below {least:g}%."]


def _too_thin(check: Check) -> str:
    if not check.originals.sampled:
        return f"The study has no {check.group} question."
    if check.measures[0].evidence.unsupported and check.originals.sampled >= FEW_IMAGES:
        return "" if not (images := check.measures[0].evidence.images) else _few(images)
    if not check.drop.images:
        return "No question has a wording that counts: all were passed over, or rejected."
    return _few(check.drop.images)


def _few(images: int) -> str:
    return f"A verdict takes {FEW_IMAGES} images, and there are {images}."


def _obstacle(obstacle: Obstacle, measure: Measure, check: Check) -> str:
    shown = measure.evidence
    whose = ", its own or the baseline's" if measure.name in (DIFFERENCE, SHORTFALL) else ""
    worst = number(shown.worst.interval[1])
    at_worst = f", and in the worst case the interval reaches {worst}" if worst else ""
    rejected = (
        f"{shown.hidden_by_own_verdicts:,} rewrites itself, and with those the interval reaches "
        f"{worst or 'anything'}"
        if shown.hidden_by_own_verdicts
        else "so many rewrites itself that too few are left"
    )
    return {
        Obstacle.FEW_IMAGES: _too_thin(check),
        Obstacle.LOOKS_OVER: "It looks to be over the limit, so it cannot be passed over.",
        Obstacle.TAKES_LESS: "It cannot take what the baseline can.",
        Obstacle.NO_SKILL: f"It shows no skill: it {NO_BETTER}, in one kind of them or in all.",
        Obstacle.NO_SKILL_IN_BASELINE: f"The baseline shows no skill: it {NO_BETTER}.",
        Obstacle.MISSING: f"A reply is missing in {shown.missing:,} pairs{whose}{at_worst}.",
        Obstacle.SILENT: f"In {shown.hidden_by_silence:,} pairs the original got no reply, and "
        f"where both wordings got one the interval reaches {worst or 'anything'}.",
        Obstacle.OWN_VERIFIER: f"As the verifier, it rejected {rejected}.",
        Obstacle.UNREAD: f"A reply could not be read in {shown.unread:,} pairs{whose}.",
        Obstacle.STOPPED: NOT_JUDGED,
        Obstacle.CHANCE: f"{MEASURES[measure.name]} could lie on either side of {measure.limit:g}.",
    }.get(obstacle, "")


def of_stop(gate: Gate) -> Iterator[str]:
    if stop := gate.stop:
        passing, failing = (f"{100 * (1 - one):.4g}%" for one in stop.levels)
        yield (
            f"This is the look at {stop.size:,} of {stop.full_size:,} questions, where a run with "
            f"--max-drop {stop.max_drop:g} stopped early. To allow for every look, a pass takes "
            f"the {passing} interval, and a failure the {failing} one, widened for the checks."
        )


def of_awaited(model: str, gate: Gate) -> Iterator[str]:
    if gate.awaited(model) and gate.decision_on(model) == Decision.UNDECIDED:
        yield f"An early pass would take {gate.awaited(model)}."


def what_would_decide(gate: Gate) -> Iterator[str]:
    """For a gate that is undecided."""
    if gate.doubts:
        yield from gate.doubts.values()
        return
    if gate.stop and gate.stop.is_out_of_budget:
        yield (
            "The budget did not reach to the next look. Measure again with a higher `--budget` "
            "(`budget_usd` in a config). No reply is bought again."
        )
        return
    if gate.stop:
        yield (
            f"The run stopped early, and the rest of its {gate.stop.full_size:,} questions may "
            "decide it. Measure without `--max-drop` (`sample.max_drop` in a config). No reply is "
            "bought again. If another model's failure ended it, measure this one with "
            "`--max-drop` in a directory of its own."
        )
        return
    if not any(check.is_covered for check in gate.checks):
        yield "The gate covers nothing, so it cannot pass."
    elif gate.uncovered:
        yield f"The gate covers nothing of {listed(gate.uncovered)}, so it cannot pass."
    verdicts = [one for model in gate.models for one in open_verdicts(gate, model)]
    obstacles = {one for found in verdicts for one in found.obstacles}
    yield from dict.fromkeys(text for obstacle, text in REMEDIES.items() if obstacle in obstacles)
    if size := advised_size(gate):
        yield (
            f"A larger sample may decide it. Try `--size {size}`, in place of {gate.sampled:,}. In "
            "a config that is `sample.size`. If the data has no more, it takes more images."
        )
    elif Obstacle.FEW_IMAGES in obstacles and Obstacle.UNSUPPORTED not in obstacles:
        yield f"It takes questions with a wording that counts on at least {FEW_IMAGES} images."
