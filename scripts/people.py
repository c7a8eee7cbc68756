"""Write the raters' answers as one more model's predictions."""

from flout import schemas
from flout.runner.job import Output, Table
from flout.verification import by_people


def main(votes: Table, seed: int, predictions: Output) -> None:
    predictions.write(by_people.predictions(votes, seed), schemas.PREDICTIONS)
