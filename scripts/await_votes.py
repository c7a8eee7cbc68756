"""Hold the cells back while votes are missing."""

from flout.errors import DataError
from flout.runner.job import Output


def main(missing: str, complete: Output) -> None:
    if missing:
        raise DataError(missing)
    complete.write("")
