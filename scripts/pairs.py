"""List every scored pair."""

from flout.analysis.paired import paired
from flout.runner.job import ByArm, ByModel, Output, Table
from flout.schemas.analysis import PAIRS


def main(sample: Table, rewrites: ByArm, verdicts: ByArm, metrics: ByModel, pairs: Output) -> None:
    arms = {arm: (rewrites[arm], verdicts[arm]) for arm in rewrites}
    pairs.write(paired(sample, arms, metrics), PAIRS)
