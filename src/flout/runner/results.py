"""Reading a study's tables."""

import os
from pathlib import Path

import pandas as pd

from flout.errors import DataError, suggest
from flout.runner import last_run
from flout.runner.freshness import outdated_by
from flout.schemas.csv_files import read_csv


class Results:
    """What a study has written under its `results/`."""

    def __init__(self, directory: str | os.PathLike[str] = ".") -> None:
        self.directory = Path(directory).expanduser().resolve()
        self._folder = self.directory / "results"
        if not self._folder.is_dir():
            raise DataError(f"{self.directory} has no results/. Run the study first.")

    def __repr__(self) -> str:
        return f"Results({str(self.directory)!r})"

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes."""
        paths = sorted(self._folder.rglob("*.csv"))
        return [path.relative_to(self._folder).as_posix().removesuffix(".csv") for path in paths]

    def table(self, name: str) -> pd.DataFrame:
        """A CSV file by its name, such as `table3`. One that is out of date is refused."""
        name = name.removeprefix("results/").removesuffix(".csv")
        if name not in self.tables:
            raise DataError(f"{self._folder} has no table '{name}'. {suggest(name, self.tables)}")
        path = f"results/{name}.csv"
        if changed := outdated_by(self.directory, path) or last_run.edited_config(self.directory):
            raise DataError(
                f"{self.directory / path} is from earlier settings: {changed} has changed "
                f"since. Run the study again with the target {path}."
            )
        return read_csv(self.directory / path)
