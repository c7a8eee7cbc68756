"""Compare the two judges."""

from pathlib import Path

from flout import job, schemas
from flout.agreement import agreement
from flout.tables import write_csv


def main(settings: job.Json, metrics: list[Path], table: Path) -> None:
    scored = dict(zip(settings["models"], map(schemas.read, metrics), strict=True))
    write_csv(agreement(scored), table)


if __name__ == "__main__":
    job.run(main)
