"""A file that a job has to write."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from pandera.pandas import DataFrameSchema

from flout.errors import writing_to
from flout.schemas import files
from flout.schemas.csv_files import write_csv


@dataclass(frozen=True)
class Output:
    path: Path
    stopped_early: str | None = None
    """Where the run stopped, if it did. A CSV file then says so in a last column."""

    def write_checked(self, rows: pd.DataFrame) -> None:
        """Some rows of a table that has been checked against its schema."""
        files.write_checked(rows.reset_index(drop=True), self.path)

    def write(self, content: Any, schema: DataFrameSchema | None = None) -> None:
        """The path's ending decides how. A parquet file needs its declared schema."""
        if self.path.suffix == ".parquet":
            if schema is None:
                raise TypeError(f"{self.path} needs a schema.")
            files.write(content, schema, self.path)
        elif self.path.suffix == ".csv":
            mark = {"stopped_early": self.stopped_early} if self.stopped_early else {}
            write_csv(content.assign(**mark), self.path)
        else:
            text = json.dumps(content, indent=1) + "\n" if self.path.suffix == ".json" else content
            with writing_to(self.path):
                self.path.write_text(text, encoding="utf-8")
