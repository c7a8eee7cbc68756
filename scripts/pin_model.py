"""Fetch a model and record its revision."""

from dataclasses import asdict

from flout.config.models import ModelConfig
from flout.models.pinning import pin_of, write_pin
from flout.runner.job import Output


def main(model: ModelConfig, pin: Output) -> None:
    write_pin(lambda: asdict(pin_of(model)), pin)
