"""Score one model's replies."""

from pathlib import Path

from flout import schemas
from flout.config.schema import Scoring
from flout.runner import job
from flout.scoring.metrics import measure
from flout.scoring.replies import with_readings


def main(
    settings: job.Json,
    sample: Path,
    predictions: Path,
    readings: list[Path],
    judgements: Path,
    pin: job.Json,
    metrics: Path,
) -> None:
    table = measure(
        with_readings(schemas.read(predictions), list(map(schemas.read, readings))),
        schemas.read(sample),
        schemas.read(judgements),
        Scoring(**settings["scoring"]),
        pin["label"],
    )
    schemas.write(table, schemas.METRICS, metrics)


if __name__ == "__main__":
    job.run(main)
