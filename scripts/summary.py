"""Write what a finished run prints."""

from pathlib import Path

from flout import job, schemas
from flout.study import arm_name
from flout.summary import summary


def main(
    settings: job.Json,
    significance: Path,
    sample: Path,
    rewrites: list[Path],
    metrics: list[Path],
    text: Path,
) -> None:
    scored = dict(zip(settings["models"], map(schemas.read, metrics), strict=True))
    arms = [arm_name(*arm) for arm in settings["arms"]]
    written = dict(zip(arms, map(schemas.read, rewrites), strict=True))
    cells, questions = schemas.read(significance), schemas.read(sample)
    text.write_text(
        summary(cells, questions, scored, settings["judges"], written), encoding="utf-8"
    )


if __name__ == "__main__":
    job.run(main)
