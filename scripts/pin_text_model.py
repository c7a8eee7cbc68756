"""Fetch the text model, if there is one, and record its revision."""

from pathlib import Path

from flout.models import sentences
from flout.models.pinning import write_pin
from flout.runner import job


def main(settings: job.Json, pin: Path) -> None:
    write_pin(lambda: sentences.pin(settings["model"]) if settings["model"] else {}, pin)


if __name__ == "__main__":
    job.run(main)
