"""The kinds of `dataset`. Each lists the files it reads, so that a change to them is noticed."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from flout.config.fields import Location, Section, one_of


class Demo(Section):
    kind: Literal["demo"]

    def files(self) -> list[Path]:
        return [Path(str(files("flout") / "datasets" / "demo.csv"))]


class VqaV2(Section):
    kind: Literal["vqav2"]
    split: Annotated[str, one_of(["val2014", "train2014"])] = "val2014"
    path: Location

    def files(self) -> list[Path]:
        return [
            self.path / f"v2_OpenEnded_mscoco_{self.split}_questions.json",
            self.path / f"v2_mscoco_{self.split}_annotations.json",
        ]


DatasetConfig = Annotated[Demo | VqaV2, Field(discriminator="kind")]
