"""Correct the cells' p-values."""

import pandas as pd

from flout import schemas
from flout.analysis.significance import corrected
from flout.runner.job import Output, Table


def main(cells: list[Table], significance: Output) -> None:
    significance.write(corrected(pd.concat(cells, ignore_index=True)), schemas.SIGNIFICANCE)
