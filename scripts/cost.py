"""Sum up what the study's replies cost."""

from pathlib import Path

from flout import schemas
from flout.models import usage
from flout.report.costs import costs
from flout.report.tables import write_csv
from flout.runner import job


def main(used: list[Path], figures: Path, table: Path) -> None:
    found = costs((path.relative_to("results/usage").parts[0], usage.read(path)) for path in used)
    schemas.write(found, schemas.COSTS, figures)
    write_csv(found, table)


if __name__ == "__main__":
    job.run(main)
