"""Write what a finished run prints."""

from pathlib import Path

from flout import job, schemas
from flout.summary import summary


def main(
    settings: job.Json, significance: Path, sample: Path, metrics: list[Path], text: Path
) -> None:
    scored = dict(zip(settings["models"], map(schemas.read, metrics), strict=True))
    text.write_text(
        summary(schemas.read(significance), schemas.read(sample), scored, settings["judges"]),
        encoding="utf-8",
    )


if __name__ == "__main__":
    job.run(main)
