"""Pairs in which the modifier decides the answer. They are questions of their own, not an arm."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flout.study.perturbation import Perturbation

if TYPE_CHECKING:
    import pandas as pd


def write(sample: pd.DataFrame, scenes: pd.DataFrame, seed: int) -> pd.DataFrame:
    from flout.perturbations.graph.needed import needed_questions

    return needed_questions(sample, scenes, seed)


PERTURBATION = Perturbation(write_all=write, by_graph=True, arms=())
