"""The same question in other words, written without seeing the image."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from flout.study.perturbation import Perturbation

if TYPE_CHECKING:
    import pandas as pd

CHECKS = ("unchanged", "several_questions", "changed_type", "negated")


def write(
    model: Any, sample: pd.DataFrame, template: str, attempts: int, checks: Collection[str] = CHECKS
) -> pd.DataFrame:
    from flout.perturbations.rewording import reworded

    return reworded(model, sample, template, attempts, checks)


PERTURBATION = Perturbation(write_all=write, checks=CHECKS, prompt="paraphrase")
