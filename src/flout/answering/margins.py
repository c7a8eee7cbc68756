"""The margin: the log-odds of the right answer against the others, at a reply's first token."""

import math
from collections.abc import Mapping, Sequence

from flout.models.log_probs import FLOOR

LEAST_SHARE = 0.05
"""If the answers together are less likely than this, the reply opens with something else."""


def margin(log_probs: Mapping[str, float], right: str, answers: Sequence[str]) -> float | None:
    """A side that is not among the listed tokens counts as the least likely of them."""
    chances = {one: math.exp(log_probs[one]) for one in answers if one in log_probs}
    if right not in answers or sum(chances.values()) < LEAST_SHARE:
        return None
    floor = math.exp(log_probs[FLOOR])
    own = chances.pop(right, floor)
    return math.log(own / (sum(chances.values()) or floor))
