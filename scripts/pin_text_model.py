"""Fetch the text model, if there is one, and record its revision."""

from flout.models import sentences
from flout.models.pinning import write_pin
from flout.runner.job import Json, Output


def main(model: Json | None, pin: Output) -> None:
    write_pin(lambda: sentences.pin(model) if model else {}, pin)
