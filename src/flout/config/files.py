"""A table that a user supplies."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator, model_validator

from flout.config.fields import Location, Section, Text


def _one_spelling(columns: dict[str, str | None]) -> dict[str, str | None]:
    others = {"answer": "answers", "options": "choices"}
    return {others.get(name, name): header for name, header in columns.items()}


Columns = Annotated[dict[Text, Text | None], AfterValidator(_one_spelling)]


class TableFile(Section):
    path: Location
    columns: Columns = Field(default_factory=dict)
    """flout's name for a column, and the file's. None passes over a column of flout's name."""
    sheet: Text | None = None
    encoding: Text | None = None
    """For text that is not in UTF-8, UTF-16 or Windows-1252."""

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "".encode(name or "utf-8")
        except LookupError:
            raise ValueError(f"'{name}' is not known; expected a name such as cp1251") from None
        return name

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, data: Any) -> Any:
        return {"path": data} if isinstance(data, str) else data

    def files(self) -> list[Path]:
        """The file, the parquet shards in a folder, or the files that match a name with `*`."""
        if self.path.is_dir():
            found = sorted(self.path.glob("[!.]*.parquet"))
            return found or [self.path / "*.parquet"]
        pattern = "*" in self.path.name and not self.path.exists()
        return (pattern and sorted(self.path.parent.glob(self.path.name))) or [self.path]
