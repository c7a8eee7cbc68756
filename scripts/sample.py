"""Choose the questions and check their images."""

from pathlib import Path

from flout import schemas
from flout.data.selection import select
from flout.runner import job


def main(
    settings: job.Json, questions: Path, avoided: list[Path], sample: Path, hashes: Path
) -> None:
    chosen, found = select(schemas.read(questions), map(schemas.read, avoided), settings)
    schemas.write(chosen, schemas.SAMPLE, sample)
    job.write_json(found, hashes)


if __name__ == "__main__":
    job.run(main)
