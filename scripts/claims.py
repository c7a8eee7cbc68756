"""Test the paper's claims."""

from pathlib import Path

from flout import schemas
from flout.analysis.claims import claims
from flout.report.tables import write_csv
from flout.runner import job
from flout.schemas.analysis import CLAIMS


def main(pairs: Path, similarities: Path, figures: Path, table: Path) -> None:
    found = claims(schemas.read(pairs), schemas.read(similarities))
    schemas.write(found, CLAIMS, figures)
    write_csv(found, table)


if __name__ == "__main__":
    job.run(main)
