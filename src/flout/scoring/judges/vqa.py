"""The VQA score on the judge's scale. It needs no model."""

from collections.abc import Mapping, Sequence
from typing import Any

from flout.scoring.judges import STAND_IN, Case


def pin(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {"label": f"vqa (1 + 9 x VQA score), {STAND_IN}"}


def rate(cases: Sequence[Case], pin: Mapping[str, Any]) -> list[float | None]:
    return [1 + 9 * case.vqa_score for case in cases]
