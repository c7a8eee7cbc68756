"""Join one model's shards."""

from pathlib import Path

from flout import schemas
from flout.answering.predictions import gather
from flout.runner import job


def main(shards: list[Path], predictions: Path) -> None:
    schemas.write(gather(schemas.read_all(shards)), schemas.PREDICTIONS, predictions)


if __name__ == "__main__":
    job.run(main)
