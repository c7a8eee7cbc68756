"""Make one row of table 5."""

from flout import schemas
from flout.analysis import robustness
from flout.runner.job import ByArm, Output, Table
from flout.schemas.training import TABLE5


def main(
    sample: Table,
    rewrites: ByArm,
    verdicts: ByArm,
    metrics: list[Table],
    controls: list[Table],
    label: str,
    recipe: str,
    sampler: str,
    held_out: str | None,
    seed: int,
    cell: Output,
) -> None:
    arms = {arm: (rewrites[arm], verdicts[arm]) for arm in rewrites}
    row = {"model": label, "recipe": recipe, "sampler": sampler}
    row |= robustness.row(sample, arms, metrics, controls, held_out, seed)
    cell.write(schemas.frame([row], TABLE5), TABLE5)
