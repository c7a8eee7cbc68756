"""Rate one model's open answers."""

from flout import schemas
from flout.runner.job import Json, Output, Table
from flout.scoring import judges
from flout.scoring.judges.rating import judge_answers
from flout.scoring.replies import with_readings
from flout.workspace import Workspace


def main(
    sample: Table,
    predictions: Table,
    readings: list[Table],
    pin: Json,
    kind: str,
    mode: str,
    workspace: Workspace,
    judgements: Output,
) -> None:
    replies, judge = with_readings(predictions, readings), judges.load(kind)
    table = judge_answers(replies, sample, mode, judge, judges.placed(pin, workspace))
    judgements.write(table, schemas.JUDGEMENTS)
