"""One to five true modifiers, each dose beside as many empty words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flout.study.names import DOSES, dose_arm, filler_arm
from flout.study.perturbation import Perturbation

if TYPE_CHECKING:
    import pandas as pd


def write(sample: pd.DataFrame, scenes: pd.DataFrame, seed: int) -> dict[str, pd.DataFrame]:
    from flout.perturbations.graph.doses import doses

    return doses(sample, scenes, seed)


PERTURBATION = Perturbation(
    write_all=write,
    by_graph=True,
    arms=(
        *(Perturbation(dose_arm(dose), maxim="quantity", by_graph=True) for dose in DOSES),
        *(Perturbation(filler_arm(dose), role="baseline") for dose in DOSES),
    ),
)
