"""Join one model's shards."""

from pathlib import Path

from flout import job, schemas
from flout.predictions import gather


def main(shards: list[Path], predictions: Path) -> None:
    schemas.write(gather(schemas.read_all(shards)), schemas.PREDICTIONS, predictions)


if __name__ == "__main__":
    job.run(main)
