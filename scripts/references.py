"""Put the raters' answers to open questions in place of the data set's."""

from pathlib import Path

from flout import schemas
from flout.runner import job
from flout.verification.by_people import with_references


def main(sample: Path, votes: Path, references: Path) -> None:
    table = with_references(schemas.read(sample), schemas.read(votes))
    schemas.write(table, schemas.SAMPLE, references)


if __name__ == "__main__":
    job.run(main)
