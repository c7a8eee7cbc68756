"""Score one model's replies."""

from pathlib import Path

from flout import job, schemas
from flout.config.schema import Scoring
from flout.metrics import measure


def main(
    settings: job.Json,
    sample: Path,
    predictions: Path,
    judgements: Path,
    pin: job.Json,
    metrics: Path,
) -> None:
    table = measure(
        schemas.read(predictions),
        schemas.read(sample),
        schemas.read(judgements),
        Scoring(**settings["scoring"]),
        pin["label"],
    )
    schemas.write(table, schemas.METRICS, metrics)


if __name__ == "__main__":
    job.run(main)
