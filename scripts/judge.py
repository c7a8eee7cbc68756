"""Rate one model's open answers."""

from pathlib import Path

from flout import job, judges, schemas
from flout.judges.rating import judge_answers


def main(
    settings: job.Json, sample: Path, predictions: Path, pin: job.Json, judgements: Path
) -> None:
    table = judge_answers(
        schemas.read(predictions),
        schemas.read(sample),
        settings["mode"],
        judges.load(settings["kind"]),
        pin,
    )
    schemas.write(table, schemas.JUDGEMENTS, judgements)


if __name__ == "__main__":
    job.run(main)
