"""Compare the two judges."""

from pathlib import Path

from flout import schemas
from flout.report.tables import write_csv
from flout.runner import job
from flout.scoring.agreement import agreement


def main(settings: job.Json, metrics: list[Path], table: Path) -> None:
    scored = dict(zip(settings["models"], map(schemas.read, metrics), strict=True))
    write_csv(agreement(scored), table)


if __name__ == "__main__":
    job.run(main)
