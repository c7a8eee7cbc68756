"""Score one model's replies."""

from flout import schemas
from flout.config.schema import Scoring
from flout.runner.job import Json, Output, Table
from flout.scoring.metrics import measure
from flout.scoring.replies import with_readings


def main(
    sample: Table,
    predictions: Table,
    readings: list[Table],
    judgements: Table,
    pin: Json,
    scoring: Scoring,
    metrics: Output,
) -> None:
    table = measure(with_readings(predictions, readings), sample, judgements, scoring, pin["label"])
    metrics.write(table, schemas.METRICS)
