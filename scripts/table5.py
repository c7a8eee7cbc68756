"""Arrange the rows of table 5."""

from pathlib import Path

from flout import job, schemas
from flout.multiplicity import holm
from flout.schemas.training import TABLE5
from flout.tables import write_csv


def main(cells: list[Path], figures: Path, table: Path) -> None:
    rows = schemas.read_all(cells)
    rows["p_holm"] = holm(rows["p"])
    schemas.write(rows, TABLE5, figures)
    write_csv(rows, table)


if __name__ == "__main__":
    job.run(main)
