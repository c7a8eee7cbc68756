"""Have a model read the replies that the rules cannot."""

from flout import schemas
from flout.models.model import Model
from flout.runner.job import Output, Table
from flout.scoring.readings import read_by_model


def main(sample: Table, predictions: Table, reader: Model, template: str, readings: Output) -> None:
    readings.write(read_by_model(reader, predictions, sample, template), schemas.READINGS)
