"""Ask one model the pairs in which the modifier decides the answer."""

from flout import schemas
from flout.answering.predictions import answer
from flout.models.model import Model
from flout.runner.job import Output, Table


def main(questions: Table, model: Model, predictions: Output) -> None:
    predictions.write(answer(model, questions, {}), schemas.PREDICTIONS)
