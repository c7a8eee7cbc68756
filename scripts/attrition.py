"""Count where the questions went."""

from pathlib import Path

from flout import schemas
from flout.analysis.attrition import attrition
from flout.report.tables import write_csv
from flout.runner import job


def main(
    settings: job.Json,
    sample: Path,
    rewrites: list[Path],
    verdicts: list[Path],
    metrics: list[Path],
    figures: Path,
    table: Path,
) -> None:
    arms = schemas.read_checked_arms(settings["arms"], rewrites, verdicts)
    scored = dict(zip(settings["models"], map(schemas.read, metrics), strict=True))
    counts = attrition(schemas.read(sample), arms, scored)
    schemas.write(counts, schemas.ATTRITION, figures)
    write_csv(counts, table)


if __name__ == "__main__":
    job.run(main)
