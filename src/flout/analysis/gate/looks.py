"""A gate that is looked at while its sample is being asked: when, and with what boundaries.

The sizes are fixed before the first reply. The early looks share a chance of error between them
(Bonferroni), and the look at the full sample is the ordinary gate. So a run that gets that far is
an ordinary study. Over all looks, a model at the limit passes in at most 3% of runs, and fails in
at most 5%. The ordinary gate has 2.5% for each.
"""

import math
from typing import NamedTuple

from flout.analysis.verdict import USUAL, Levels
from flout.study import ALPHA, FEW_IMAGES

SMALLEST = 2 * FEW_IMAGES
"""Fewer questions could not cover both groups."""
LAST_SHARE = 0.8
EARLY = Levels(passing=ALPHA / 5, failing=ALPHA)
"""For all the early looks together. A wrong pass is the graver error."""


class Look(NamedTuple):
    size: int
    levels: Levels


def planned(full: int) -> list[Look]:
    """Each early look has twice the questions of the one before: ... 10%, 20%, 40% and 80%."""
    halved = (math.floor(LAST_SHARE * full / 2**times) for times in range(full.bit_length()))
    sizes = sorted(size for size in halved if size >= SMALLEST)
    early = [Look(size, Levels(*(one / len(sizes) for one in EARLY))) for size in sizes]
    return [*early, Look(full, USUAL)]
