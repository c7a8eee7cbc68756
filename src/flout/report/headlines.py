"""Why a finding is undecided, in sentences."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from flout.analysis.headline import REASONS
from flout.analysis.verdict import Obstacle
from flout.report.wording import number, p_value
from flout.study import ALPHA, FEW_IMAGES


def is_held_by(row: Any, obstacle: Obstacle) -> bool:
    """Whether this is among the reasons why a finding is undecided."""
    return pd.notna(row.reason) and REASONS[obstacle] in row.reason.split("; ")


def why_undecided(row: Any) -> Iterator[str]:
    if row.n and is_held_by(row, Obstacle.FEW_IMAGES):
        yield f"A finding takes at least {FEW_IMAGES} images."
    if is_held_by(row, Obstacle.PENDING):
        yield f"Votes are missing, and {row.pending:,} pairs wait for them."
    if is_held_by(row, Obstacle.UNSUPPORTED):
        yield "The questions that it cannot take are left out."
    if is_held_by(row, Obstacle.NO_SKILL):
        yield (
            "It shows no skill, and so has nothing to lose: on the original questions it is not "
            "significantly better than always giving the commonest answer, in one kind of them or "
            "in all."
        )
    if is_held_by(row, Obstacle.MISSING):
        worst = number(row.worst_high)
        yield (
            f"A reply is missing in {row.missing:,} pairs"
            + (f", so at worst the drop could be {worst}%." if worst else ".")
        )
    if is_held_by(row, Obstacle.SILENT):
        yield "Some original questions got no reply, which may hide a drop on the others."
    if is_held_by(row, Obstacle.OWN_VERIFIER):
        yield "It verified the rewrites itself, and does worse on those that it rejected."
    if is_held_by(row, Obstacle.UNREAD):
        yield (
            f"The finding depends on {row.unread:,} pairs with a reply that could not be read; "
            "scoring.reader names a model to read them."
        )
    if is_held_by(row, Obstacle.CHANCE) and pd.notna(row.drop_pct):
        if row.p < ALPHA and not is_held_by(row, Obstacle.UNREAD):
            yield (
                f"Among so many tests that could be chance: the corrected p is "
                f"{p_value(row.p_holm)}."
            )
        elif row.p >= ALPHA:
            yield "That could be chance."
