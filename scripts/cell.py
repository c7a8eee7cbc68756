"""Make one model's cells."""

from flout import schemas
from flout.analysis.cells import cell_rows
from flout.runner.job import Arm, ByArm, Output, Table
from flout.study import CELL_SUBSET


def main(
    sample: Table,
    rewrites: ByArm,
    verdicts: ByArm,
    metrics: Table,
    label: str,
    is_people: bool,
    own_verifiers: list[str],
    keeps_answer: dict[Arm, bool],
    cells: dict[tuple[str, str, str], Output],
    subsets: dict[tuple[str, str, str], Output],
) -> None:
    rows = []
    for group, generator, modifier in cells:
        arm = generator, modifier
        rows += cell_rows(
            *(sample, rewrites[arm], verdicts[arm], metrics),
            names={"group": group, "model": label, "generator": generator, "modifier": modifier},
            is_people=is_people,
            own_verifiers=own_verifiers,
            keeps_answer=keeps_answer.get(arm, True),
        )
    outputs = [
        (cells if row["subset"] == CELL_SUBSET else subsets)[
            row["group"], row["generator"], row["modifier"]
        ]
        for row in rows
    ]
    # Checked once, since that takes longer than a small cell does. A control has no subsets.
    table = schemas.frame(rows, schemas.CELLS)
    for output in (*cells.values(), *subsets.values()):
        output.write_checked(table[[one is output for one in outputs]])
