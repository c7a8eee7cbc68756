"""A true sentence about something else, put before the question."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flout.study.perturbation import Perturbation

if TYPE_CHECKING:
    import pandas as pd


def write(sample: pd.DataFrame, scenes: pd.DataFrame, seed: int) -> pd.DataFrame:
    from flout.perturbations.graph.asides import asides

    return asides(sample, scenes, seed)


PERTURBATION = Perturbation(write_all=write, maxim="relation", by_graph=True)
