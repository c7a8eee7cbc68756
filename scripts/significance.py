"""Correct the cells' p-values."""

from pathlib import Path

from flout import job, schemas
from flout.significance import corrected


def main(cells: list[Path], significance: Path) -> None:
    schemas.write(corrected(schemas.read_all(cells)), schemas.SIGNIFICANCE, significance)


if __name__ == "__main__":
    job.run(main)
