"""Make one row of table 5."""

from pathlib import Path

from flout import schemas
from flout.analysis import robustness
from flout.runner import job
from flout.schemas.training import TABLE5


def main(
    settings: job.Json,
    sample: Path,
    rewrites: list[Path],
    verdicts: list[Path],
    metrics: list[Path],
    controls: list[Path],
    cell: Path,
) -> None:
    row = robustness.row(
        schemas.read(sample),
        schemas.read_checked_arms(settings["arms"], rewrites, verdicts),
        list(map(schemas.read, metrics)),
        list(map(schemas.read, controls)),
        settings["held_out"],
        settings["seed"],
    )
    schemas.write(schemas.frame([settings["row"] | row], TABLE5), TABLE5, cell)


if __name__ == "__main__":
    job.run(main)
