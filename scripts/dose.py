"""Make the dose curves."""

from flout.analysis.dose import curves
from flout.runner.job import ByArm, ByModel, Output, Table
from flout.schemas.analysis import DOSE


def main(
    sample: Table,
    rewrites: ByArm,
    verdicts: ByArm,
    metrics: ByModel,
    tables: list[Output],
) -> None:
    found = curves(sample, {arm: (rewrites[arm], verdicts[arm]) for arm in rewrites}, metrics)
    for output in tables:
        output.write(found, DOSE)
