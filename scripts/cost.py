"""Sum up what the study's replies cost."""

from flout import schemas
from flout.report.costs import costs
from flout.runner.job import Json, Output


def main(used: dict[str, Json], figures: Output, table: Output) -> None:
    found = costs((step.partition("/")[0], usage["replies"]) for step, usage in used.items())
    figures.write(found, schemas.COSTS)
    table.write(found)
