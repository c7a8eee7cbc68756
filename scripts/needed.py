"""Count the pairs that each model passes."""

from flout import schemas
from flout.analysis.needed import passed
from flout.config.schema import Scoring
from flout.runner.job import ByModel, Output, Table
from flout.schemas.analysis import NEEDED


def main(questions: Table, predictions: ByModel, scoring: Scoring, tables: list[Output]) -> None:
    rows = [
        {"model": model, **passed(questions, [one], scoring)} for model, one in predictions.items()
    ]
    for output in tables:
        output.write(schemas.frame(rows, NEEDED), NEEDED)
