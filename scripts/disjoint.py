"""Make sure that a training sample shares no image with the study."""

from pathlib import Path

from flout import schemas
from flout.data.separation import check_disjoint
from flout.runner import job


def main(training: Path, study: Path, checked: Path) -> None:
    check_disjoint(schemas.read(training), schemas.read(study))
    checked.touch()


if __name__ == "__main__":
    job.run(main)
