"""List every scored pair."""

from pathlib import Path

from flout import schemas
from flout.analysis.paired import paired
from flout.runner import job
from flout.schemas.analysis import PAIRS


def main(
    settings: job.Json,
    sample: Path,
    rewrites: list[Path],
    verdicts: list[Path],
    metrics: list[Path],
    pairs: Path,
) -> None:
    arms = schemas.read_checked_arms(settings["arms"], rewrites, verdicts)
    scored = dict(zip(settings["models"], map(schemas.read, metrics), strict=True))
    schemas.write(paired(schemas.read(sample), arms, scored), PAIRS, pairs)


if __name__ == "__main__":
    job.run(main)
