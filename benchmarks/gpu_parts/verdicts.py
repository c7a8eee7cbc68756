"""What each result means for its aim. A wrong result fails, and a slow one only falls short."""

from statistics import fmean
from typing import NamedTuple

from flout.models.log_probs import FLOOR
from gpu_parts.questions import Replies

PASS, SHORT, FAIL = "pass", "short", "FAIL"
ROUNDING = 0.01
"""How far float32's log-probabilities may move with the order of a sum."""
MOST_NOISE = 1.5
"""Of the loop's error in 16 bits. Two sound paths round differently, so either may be nearer."""
SHARE_OF_FLOOR = 0.5


class Verdict(NamedTuple):
    word: str
    finding: str

    def __str__(self) -> str:
        return f"{self.word}: {self.finding}"


def in_float32(exact: Replies, ours: Replies) -> Verdict:
    """`exact` are the plain loop's. Only where its two best tokens tie may a text differ."""
    differing = [reply for one, reply in exact.items() if ours[one].text != reply.text]
    ties = sum(reply.usage["lead"] < ROUNDING for reply in differing)
    if not (errors := _errors(exact, ours)):
        return Verdict(FAIL, "in float32, a reply has no log-probabilities to compare.")
    return Verdict(
        PASS if ties == len(differing) and max(errors) <= ROUNDING else FAIL,
        f"in float32, {len(exact) - len(differing)} of {len(exact)} texts are the plain loop's"
        f"{f', and {ties} differ at a tie' if ties else ''} "
        f"({len({one.text for one in exact.values()})} distinct texts). "
        f"Log-probabilities differ by at most {max(errors):.4f}.",
    )


def in_16_bits(exact: Replies, plain: Replies, ours: Replies) -> Verdict:
    errors = _errors(exact, ours, plain), _errors(exact, plain, ours)
    if not all(errors):
        return Verdict(FAIL, "in 16 bits, a reply has no log-probabilities to compare.")
    mine, theirs = map(fmean, errors)
    same = [sum(found[one].text == exact[one].text for one in exact) for found in (ours, plain)]
    return Verdict(
        PASS if mine <= theirs else SHORT if mine <= MOST_NOISE * theirs else FAIL,
        f"in 16 bits, flout's log-probabilities are {mine:.4f} from float32's on average, and the "
        f"plain loop's {theirs:.4f}. Of {len(exact)} texts, {same[0]} and {same[1]} are float32's.",
    )


def _errors(exact: Replies, found: Replies, *others: Replies) -> list[float]:
    """For the first tokens that all of them list. It is empty if a reply has none."""
    errors = []
    for request, reply in exact.items():
        listed = [one[request].log_probs for one in (found, *others)]
        if not (words := set(reply.log_probs).intersection(*listed) - {FLOOR}):
            return []
        errors += [abs(listed[0][word] - reply.log_probs[word]) for word in words]
    return errors


def of_speed(share: float) -> Verdict:
    return Verdict(
        PASS if share >= SHARE_OF_FLOOR else SHORT,
        f"flout has {share:.2f} of the floor's rate. The aim is {SHARE_OF_FLOOR}.",
    )


def of_training(losses: list[float]) -> Verdict:
    return Verdict(
        PASS if losses[-1] < losses[0] else FAIL,
        f"{len(losses)} steps of training on one batch take its loss from {losses[0]:.2f} to "
        f"{losses[-1]:.2f}.",
    )
