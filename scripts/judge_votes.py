"""Compare each vote with the human answer."""

from flout import schemas
from flout.runner.job import Json, Output, Table
from flout.scoring import judges
from flout.verification import by_people
from flout.workspace import Workspace


def main(
    sample: Table, votes: Table, pin: Json | None, kind: str, workspace: Workspace, judged: Output
) -> None:
    table = by_people.judged(votes, sample, judges.load(kind), judges.placed(pin or {}, workspace))
    judged.write(table, schemas.JUDGED_VOTES)
