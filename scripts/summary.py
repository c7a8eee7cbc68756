"""Write what a finished run prints."""

from pathlib import Path

from flout import schemas
from flout.report.summary import summary
from flout.runner import job
from flout.study import arm_name


def main(
    settings: job.Json,
    significance: Path,
    sample: Path,
    rewrites: list[Path],
    metrics: list[Path],
    verifiers: Path,
    text: Path,
) -> None:
    scored = dict(zip(settings["models"], map(schemas.read, metrics), strict=True))
    arms = schemas.read_arms(settings["arms"], rewrites)
    written = {arm_name(*arm): table for arm, table in arms.items()}
    cells, questions = schemas.read(significance), schemas.read(sample)
    content = summary(
        cells, questions, scored, settings["judges"], written, schemas.read(verifiers)
    )
    text.write_text(content, encoding="utf-8")


if __name__ == "__main__":
    job.run(main)
