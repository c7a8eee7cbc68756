"""Fetch the judge and record its revision."""

from flout.models.pinning import write_pin
from flout.runner.job import Json, Output
from flout.scoring.judges import load


def main(kind: str, judges: list[Json], pin: Output) -> None:
    def resolve() -> Json:
        first, *others = map(load(kind).pin, judges)
        return first | {"second": others[0] if others else None}

    write_pin(resolve, pin)
