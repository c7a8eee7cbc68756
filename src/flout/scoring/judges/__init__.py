"""Judges rate an open answer from 1 to 10 against the human answers. One module per `kind`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, cast

from flout import registry
from flout.workspace import Workspace

STAND_IN = "a stand-in for the paper's LLM judge"


class Case(NamedTuple):
    question: str
    """Always the original wording: a judge that saw the modifier could tell the arms apart."""
    references: tuple[str, ...]
    answer: str
    vqa_score: float


class Judge(Protocol):
    def pin(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """Fetch what the judge needs. The result has a `label` that names it in every output."""

    def rate(self, cases: Sequence[Case], pin: Mapping[str, Any]) -> list[float | None]:
        """A score per case; None where the judge gave none."""


def load(kind: str) -> Judge:
    return cast(Judge, registry.JUDGES.load(kind))


def placed(pin: Mapping[str, Any], workspace: Workspace) -> dict[str, Any]:
    """The pin with the workspace, in which a judge that asks a model stores its replies."""
    second = pin.get("second")
    return {**pin, "workspace": workspace, "second": second and placed(second, workspace)}
