"""Make one cell."""

from pathlib import Path

from flout import schemas
from flout.analysis import cells
from flout.runner import job
from flout.study import CELL_SUBSET


def main(
    settings: job.Json,
    group: str,
    generator: str,
    modifier: str,
    sample: Path,
    rewrites: Path,
    verdicts: Path,
    metrics: Path,
    cell: Path,
    subsets: Path,
) -> None:
    rows = cells.cell(
        schemas.read(sample),
        schemas.read(rewrites),
        schemas.read(verdicts),
        schemas.read(metrics),
        group=group,
        model=settings["model"],
        generator=settings["generators"][generator],
        modifier=settings["modifiers"].get(modifier, modifier),
        seed=settings["seed"],
        is_people=settings["is_people"],
        own_verifiers=settings["own_verifiers"],
    )
    schemas.write(rows[rows["subset"] == CELL_SUBSET], schemas.CELLS, cell)
    schemas.write(rows[rows["subset"] != CELL_SUBSET], schemas.CELLS, subsets)


if __name__ == "__main__":
    job.run(main)
