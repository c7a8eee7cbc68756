"""Compare each vote with the human answer."""

from pathlib import Path

from flout import schemas
from flout.runner import job
from flout.scoring import judges
from flout.verification import by_people


def main(settings: job.Json, sample: Path, votes: Path, pin: list[job.Json], judged: Path) -> None:
    pinned = pin[0] if pin else {}
    judge = judges.load(settings["kind"])
    table = by_people.judged(schemas.read(votes), schemas.read(sample), judge, pinned)
    schemas.write(table, schemas.JUDGED_VOTES, judged)


if __name__ == "__main__":
    job.run(main)
