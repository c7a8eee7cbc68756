"""The one way to run a step without writing its outputs: for the estimate, growth and `analyse`."""

import runpy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from pandera.pandas import DataFrameSchema

from flout import schemas
from flout.runner import job
from flout.workspace import Workspace

Written = dict[str, tuple[Any, DataFrameSchema | None]]
"""By path: the content, and its schema if it has one."""


@dataclass(frozen=True)
class _InMemory(schemas.Output):
    written: Written = field(default_factory=dict)

    def write(self, content: Any, schema: DataFrameSchema | None = None) -> None:
        self.written[str(self.path)] = (
            schemas.conform(content, schema) if schema else content,
            schema,
        )

    def write_checked(self, rows: pd.DataFrame) -> None:
        self.write(rows.reset_index(drop=True))


def run(
    script: Path, settings: Mapping[str, Any], workspace: Workspace, read: Callable[[str], Any]
) -> tuple[dict[str, Any], Written]:
    """The arguments that its `main` got, and what it wrote."""
    main, written = runpy.run_path(str(script))["main"], Written()
    arguments = job.arguments(
        main,
        settings,
        workspace,
        lambda path: read(str(path)),
        output=lambda path: _InMemory(Path(path), written=written),
    )
    main(**arguments)
    return arguments, written
