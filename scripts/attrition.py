"""Count where the questions went."""

from flout import schemas
from flout.analysis.attrition import attrition
from flout.runner.job import ByArm, ByModel, Output, Table


def main(
    sample: Table,
    rewrites: ByArm,
    verdicts: ByArm,
    metrics: ByModel,
    figures: Output,
    table: Output,
) -> None:
    counts = attrition(sample, {arm: (rewrites[arm], verdicts[arm]) for arm in rewrites}, metrics)
    figures.write(counts, schemas.ATTRITION)
    table.write(counts)
