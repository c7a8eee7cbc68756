"""Fetch a model and record its revision."""

from dataclasses import asdict
from pathlib import Path

from flout.config.models import model_config
from flout.models.model import backend_module
from flout.models.pinning import write_pin
from flout.runner import job


def main(settings: job.Json, pin: Path) -> None:
    config = model_config(settings["model"])
    write_pin(lambda: asdict(backend_module(config.backend).pin(config)), pin)


if __name__ == "__main__":
    job.run(main)
