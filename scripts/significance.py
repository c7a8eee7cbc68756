"""Correct the cells' p-values."""

from pathlib import Path

from flout import schemas
from flout.analysis.significance import corrected
from flout.runner import job


def main(cells: list[Path], significance: Path) -> None:
    schemas.write(corrected(schemas.read_all(cells)), schemas.SIGNIFICANCE, significance)


if __name__ == "__main__":
    job.run(main)
