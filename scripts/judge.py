"""Rate one model's open answers."""

from pathlib import Path

from flout import schemas
from flout.runner import job
from flout.scoring import judges
from flout.scoring.judges.rating import judge_answers
from flout.scoring.replies import with_readings


def main(
    settings: job.Json,
    sample: Path,
    predictions: Path,
    readings: list[Path],
    pin: job.Json,
    judgements: Path,
) -> None:
    table = judge_answers(
        with_readings(schemas.read(predictions), list(map(schemas.read, readings))),
        schemas.read(sample),
        settings["mode"],
        judges.load(settings["kind"]),
        pin,
    )
    schemas.write(table, schemas.JUDGEMENTS, judgements)


if __name__ == "__main__":
    job.run(main)
