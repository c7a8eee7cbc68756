"""Fetch the judge and record its revision."""

from pathlib import Path

from flout import job, judges


def main(settings: job.Json, pin: Path) -> None:
    job.write_json(judges.load(settings["judge"]["kind"]).pin(settings["judge"]), pin)


if __name__ == "__main__":
    job.run(main)
