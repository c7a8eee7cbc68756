"""Have a model read the replies that the rules cannot."""

from pathlib import Path

from flout import schemas
from flout.models.model import Model
from flout.runner import job
from flout.scoring.readings import read_by_model


def main(
    settings: job.Json, sample: Path, predictions: Path, pin: job.Json, readings: Path
) -> None:
    model = Model.from_settings(settings["model"], pin)
    table = read_by_model(
        model, schemas.read(predictions), schemas.read(sample), settings["template"]
    )
    schemas.write(table, schemas.READINGS, readings)


if __name__ == "__main__":
    job.run(main)
