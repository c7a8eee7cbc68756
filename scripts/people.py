"""Write the raters' answers as one more model's predictions."""

from pathlib import Path

from flout import schemas
from flout.runner import job
from flout.verification import by_people


def main(settings: job.Json, votes: Path, predictions: Path) -> None:
    table = by_people.predictions(schemas.read(votes), settings["seed"])
    schemas.write(table, schemas.PREDICTIONS, predictions)


if __name__ == "__main__":
    job.run(main)
