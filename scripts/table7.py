"""List the cells of the further arms."""

import pandas as pd

from flout import schemas
from flout.analysis.significance import corrected
from flout.report.tables import further_table
from flout.runner.job import Output, Table
from flout.schemas.study import FURTHER


def main(cells: list[Table], maxims: dict[str, str | None], figures: Output, table: Output) -> None:
    found = schemas.frame([], FURTHER)
    if cells:
        found = further_table(corrected(pd.concat(cells, ignore_index=True)), maxims)
    figures.write(found, FURTHER)
    table.write(schemas.conform(found, FURTHER))
