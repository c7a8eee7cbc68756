"""Take the votes that count from the store."""

from pathlib import Path

from flout import schemas
from flout.config.verification import Verification
from flout.report.tables import write_csv
from flout.runner import job
from flout.verification.by_people import counted_votes
from flout.verification.votes.quality import Tally
from flout.verification.votes.store import VoteStore


def main(settings: job.Json, tasks: Path, votes: Path, raters: Path) -> None:
    config = Verification(**settings["verification"])
    tally = Tally(VoteStore(config.folder).votes().values(), config)
    schemas.write(counted_votes(schemas.read(tasks), tally), schemas.VOTES, votes)
    write_csv(tally.table(), raters)


if __name__ == "__main__":
    job.run(main)
