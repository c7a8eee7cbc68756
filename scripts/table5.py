"""Arrange the rows of table 5."""

from pathlib import Path

from flout import schemas
from flout.report.tables import write_csv
from flout.runner import job
from flout.schemas.training import TABLE5
from flout.stats.multiplicity import holm


def main(cells: list[Path], figures: Path, table: Path) -> None:
    rows = schemas.read_all(cells)
    rows["p_holm"] = holm(rows["p"])
    schemas.write(rows, TABLE5, figures)
    write_csv(rows, table)


if __name__ == "__main__":
    job.run(main)
