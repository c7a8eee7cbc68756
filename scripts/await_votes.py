"""Hold the cells back while votes are missing."""

from pathlib import Path

from flout.errors import DataError
from flout.runner import job


def main(missing: Path, complete: Path) -> None:
    if message := missing.read_text(encoding="utf-8"):
        raise DataError(message)
    complete.touch()


if __name__ == "__main__":
    job.run(main)
