"""Put the raters' answers to open questions in place of the data set's."""

from flout import schemas
from flout.runner.job import Output, Table
from flout.verification.by_people import with_references


def main(sample: Table, votes: Table, references: Output) -> None:
    references.write(with_references(sample, votes), schemas.SAMPLE)
