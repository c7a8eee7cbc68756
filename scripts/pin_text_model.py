"""Fetch the text model, if there is one, and record its revision."""

from pathlib import Path

from flout import job, sentences
from flout.pinning import write_pin


def main(settings: job.Json, pin: Path) -> None:
    write_pin(lambda: sentences.pin(settings["model"]) if settings["model"] else {}, pin)


if __name__ == "__main__":
    job.run(main)
