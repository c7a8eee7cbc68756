"""Fetch the judge and record its revision."""

from pathlib import Path

from flout.models.pinning import write_pin
from flout.runner import job
from flout.scoring import judges


def main(settings: job.Json, pin: Path) -> None:
    judge, second = judges.load(settings["judge"]["kind"]), settings["second"]
    write_pin(lambda: judge.pin(settings["judge"]) | {"second": second and judge.pin(second)}, pin)


if __name__ == "__main__":
    job.run(main)
