"""Compare the two judges."""

from flout.runner.job import ByModel, Output
from flout.scoring.agreement import agreement


def main(metrics: ByModel, table: Output) -> None:
    table.write(agreement(metrics))
