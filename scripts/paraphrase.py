"""Have a generator put each question in other words."""

from pathlib import Path

from flout import schemas
from flout.models.model import Model
from flout.perturbations.controls import paraphrase
from flout.runner import job


def main(settings: job.Json, sample: Path, pin: job.Json, control: Path) -> None:
    model = Model.from_settings(settings["model"], pin)
    table = paraphrase.write(
        model, schemas.read(sample), settings["template"], settings["attempts"]
    )
    schemas.write(table, schemas.PERTURBATIONS, control)


if __name__ == "__main__":
    job.run(main)
