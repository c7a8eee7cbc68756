"""The `verification` section."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import Field, ValidationInfo, field_validator

from flout import limits
from flout.config.fields import (
    Distinct,
    Location,
    Positive,
    Section,
    Template,
    Text,
    Whole,
    at_most,
    one_of,
)


class Checks(Section):
    """Tasks with a known verdict, and how many of them a rater has to get right."""

    every: Whole = 10
    minimum: Positive = 3
    pass_rate: Annotated[float, Field(ge=0, le=1)] = 0.6


class Page(Section):
    consent: Text | None = None
    tasks_per_rater: Positive | None = None
    completion_code: Text | None = None
    no_task_code: Text | None = None
    contact: Text | None = None
    abandoned_after: Annotated[float, Field(gt=0)] = 600


class Verification(Section):
    by: Annotated[str, one_of(["model", "people", "audit", "none"])]
    model: Text | None = None
    template: Template | None = None
    task: Annotated[str, one_of(["confirm", "answer"])] = "confirm"
    votes: Annotated[Positive, at_most(limits.VOTES)] = 3
    rule: Annotated[str, one_of(["majority", "unanimous"])] = "majority"
    threshold: Annotated[float, Field(ge=1, le=10)] = 6
    originals: bool = False
    references: Annotated[str, one_of(["dataset", "people"])] = "dataset"
    partial: bool = False
    checks: Checks = Checks()
    exclude: Distinct[Text] = ()
    page: Page = Page()
    folder: Location = Field(Path("votes"), validate_default=True)

    @field_validator("folder")
    @classmethod
    def _outside_results(cls, folder: Path, info: ValidationInfo) -> Path:
        if info.context and folder.resolve().is_relative_to((info.context / "results").resolve()):
            raise ValueError("votes cannot be made again, so they must live outside results/")
        return folder

    @property
    def asks_people(self) -> bool:
        return self.by in ("people", "audit")

    @property
    def review_folder(self) -> Path:
        return self.folder / "review"

    @property
    def asks_a_model(self) -> bool:
        """Beside people, a named model shows how well it could stand in for them."""
        return self.by == "model" or (self.asks_people and self.model is not None)

    @property
    def has_people_row(self) -> bool:
        return self.by == "people" and self.task == "answer" and self.originals

    def problems(self) -> Iterator[str]:
        if self.by == "audit" and self.originals:
            yield (
                "verification.originals: an audit sees too few questions for that. Use `by: "
                "people`."
            )
        if self.references == "people" and not (self.by == "people" and self.originals):
            yield "verification.references: `people` needs `by: people` and `originals: true`."
