"""Test the paper's claims."""

from pathlib import Path

from flout import job, schemas
from flout.analysis.claims import claims
from flout.schemas.analysis import CLAIMS
from flout.tables import write_csv


def main(pairs: Path, similarities: Path, figures: Path, table: Path) -> None:
    found = claims(schemas.read(pairs), schemas.read(similarities))
    schemas.write(found, CLAIMS, figures)
    write_csv(found, table)


if __name__ == "__main__":
    job.run(main)
