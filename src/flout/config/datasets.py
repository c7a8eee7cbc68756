"""The kinds of `dataset`. Each lists the files it reads, so that a change to them is noticed."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, JsonValue, Tag, field_validator, model_validator

from flout import registry
from flout.config.fields import OTHER, Location, Section, Text, by_key, one_of, part_of
from flout.config.files import Columns, TableFile
from flout.storage.hashing import folder_files

Cache = Annotated[Location, Field(validate_default=True)]
"""The folder for downloads and extracted images. It starts at the study's directory."""
IMAGE_ID = re.compile(r"\{image_id(?::0(\d\d?)d?)?\}")


def _address(url: str) -> str:
    if not re.match(r"https?://[^/@]+(/|$)", url):
        raise ValueError("expected an address such as https://example.org/folder, with no password")
    return url.rstrip("/")


Address = Annotated[str, AfterValidator(_address)]
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$")]


class Demo(Section):
    kind: Literal["demo"]
    split: Annotated[str, one_of(["study", "train"])] = "study"

    def files(self) -> list[Path]:
        name = "demo.csv" if self.split == "study" else "demo_train.csv"
        return [registry.PACKAGE / "data" / "datasets" / name]


class VqaV2(Section):
    kind: Literal["vqav2"]
    split: Annotated[str, one_of(["val2014", "train2014"])] = "val2014"
    path: Location | None = None
    cache: Cache = Path("cache")
    questions: Text | None = None
    annotations: Text | None = None
    images: Text | None = None
    url: Address = "https://cvmlp.s3.amazonaws.com/vqa/mscoco/vqa"
    images_url: Address = "https://s3.amazonaws.com/images.cocodataset.org"
    sha256: dict[Annotated[str, one_of(["questions", "annotations"])], Sha256] = Field(
        default_factory=dict
    )

    @model_validator(mode="before")
    @classmethod
    def _named_files_are_local(cls, data: Any) -> Any:
        named = isinstance(data, Mapping) and (data.get("questions") or data.get("annotations"))
        return {**data, "path": data.get("path") or "."} if named else data

    @field_validator("split", mode="before")
    @classmethod
    def _split_has_answers(cls, split: Any) -> Any:
        if str(split).lower().startswith("test"):
            raise ValueError(f"{split} has no public answers. Use a split that has them: val2014.")
        return split

    @field_validator("images")
    @classmethod
    def _pattern_has_the_id(cls, pattern: str | None) -> str | None:
        if pattern and not IMAGE_ID.search(pattern):
            raise ValueError("expected a name with {image_id} or {image_id:012d} in it")
        return pattern and pattern.replace("\\", "/")

    @model_validator(mode="after")
    def _questions_have_answers(self) -> Self:
        if self.questions and not self.annotations:
            raise ValueError(
                "name the `annotations` file too. Questions without answers cannot be scored: "
                "use a split that has them."
            )
        return self

    @property
    def folder(self) -> Path:
        return self.path or self.cache / "downloads/vqav2"

    @property
    def image_pattern(self) -> str:
        return self.images or f"{self.split}/COCO_{self.split}_{{image_id:012d}}.jpg"

    def files(self) -> list[Path]:
        if self.path is None:
            return []
        return [
            self.path / (self.questions or f"v2_OpenEnded_mscoco_{self.split}_questions.json"),
            self.path / (self.annotations or f"v2_mscoco_{self.split}_annotations.json"),
        ]


class Gqa(Section):
    kind: Literal["gqa"]
    split: Annotated[str, one_of(["val", "train"])] = "val"
    path: Location | None = None
    cache: Cache = Path("cache")
    url: Address = "https://downloads.cs.stanford.edu/nlp/data/gqa"

    @field_validator("split", mode="before")
    @classmethod
    def _split_has_graphs(cls, split: Any) -> Any:
        if str(split).lower().startswith("test"):
            raise ValueError(f"{split} has no public scene graphs. Use val or train.")
        return split

    @property
    def folder(self) -> Path:
        return self.path or self.cache / "downloads/gqa"

    @property
    def questions(self) -> Path:
        return self._find(f"{self.split}_balanced_questions.json")

    @property
    def scene_graphs(self) -> Path:
        return self._find(f"{self.split}_sceneGraphs.json")

    def _find(self, name: str) -> Path:
        """Each archive may have been unpacked into a folder of its own."""
        places = [self.folder / name, *sorted(self.folder.glob(f"[!._]*/{name}"))]
        return next((place for place in places if place.is_file()), places[0])

    def files(self) -> list[Path]:
        return [self.questions, self.scene_graphs] if self.path else []


class OwnTable(TableFile):
    kind: Literal["table"]
    cache: Cache = Path("cache")
    images: Location | None = None
    """The folder of the images, if that is not the table's own."""
    scene_graphs: Location | None = None


class Pope(TableFile):
    kind: Literal["pope"]
    images: Location


class VlmEvalKit(TableFile):
    kind: Literal["vlmevalkit"]
    cache: Cache = Path("cache")
    images: Location | None = None

    def files(self) -> list[Path]:
        return [self.path]


class HuggingFace(Section):
    kind: Literal["hf"]
    id: Text | None = None
    path: Location | None = None
    subset: Text | None = None
    split: Text | None = None
    revision: Text | None = None
    columns: Columns = Field(default_factory=dict)
    cache: Cache = Path("cache")
    images: Location | None = None
    url: Address | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.id is None) == (self.path is None):
            raise ValueError("give either the data set's `id` or the `path` of its parquet files")
        return self

    def files(self) -> list[Path]:
        if self.path is None or not self.path.is_dir():
            return TableFile(path=self.path).files() if self.path else []
        return sorted(self.path.rglob("[!.]*.parquet")) or [self.path / "*.parquet"]


class Recorded(TableFile):
    kind: Literal["recorded"]
    missing: tuple[Text, ...] = ()
    """A reply that starts with one of these texts is a harness's error message, not the model's."""


class Authors(Section):
    kind: Literal["authors"]
    path: Location | None = None
    cache: Cache = Path("cache")
    url: Address = (
        "https://raw.githubusercontent.com/Monikshah/Question-Modifier-/"
        "8cc642a6642758b25455e243723da3d9fe28da9c/data_from_vlms/test_GEN"
    )

    paper_models: ClassVar[tuple[str, ...]] = ("gpt4o", "gemini", "claude")

    @property
    def folder(self) -> Path:
        return self.path or self.cache / "downloads/authors"

    def tables(self) -> list[Path]:
        """One per generator: the paper's three in its order, then any others."""
        first, *known = (self.folder / f"{name}.csv" for name in self.paper_models)
        found = {path for path in self.folder.glob("[!.~]*") if path.suffix.lower() == ".csv"}
        return [first, *(path for path in known if path in found), *sorted(found - {first, *known})]

    def files(self) -> list[Path]:
        return self.tables() if self.path else []


class OtherDataset(Section):
    """A plug-in's. It gets `options` as they stand."""

    kind: Annotated[str, part_of(registry.DATASETS)]
    path: Location | None = None
    options: dict[str, JsonValue] = Field(default_factory=dict)

    def files(self) -> list[Path]:
        if self.path is None:
            return []
        return folder_files(self.path) if self.path.is_dir() else [self.path]


DatasetConfig = Annotated[
    Annotated[Demo, Tag("demo")]
    | Annotated[VqaV2, Tag("vqav2")]
    | Annotated[Gqa, Tag("gqa")]
    | Annotated[OwnTable, Tag("table")]
    | Annotated[Pope, Tag("pope")]
    | Annotated[VlmEvalKit, Tag("vlmevalkit")]
    | Annotated[HuggingFace, Tag("hf")]
    | Annotated[Recorded, Tag("recorded")]
    | Annotated[Authors, Tag("authors")]
    | Annotated[OtherDataset, Tag(OTHER)],
    by_key(
        "kind",
        registry.DATASETS,
        ("demo", "vqav2", "gqa", "table", "pope", "vlmevalkit", "hf", "recorded", "authors"),
    ),
]
RECORDED_KINDS = ("recorded", "authors")
"""These come with their rewrites and replies, so no VLM is asked."""


def has_scene_graphs(dataset: DatasetConfig | None) -> bool:
    return getattr(dataset, "scene_graphs", None) is not None


def graph_files(dataset: DatasetConfig) -> list[Path]:
    """The user's own file of scene graphs. One that flout downloads is none."""
    is_downloaded = isinstance(dataset, Gqa) and dataset.path is None
    graphs = getattr(dataset, "scene_graphs", None)
    return [graphs] if graphs and not is_downloaded else []
