"""Make one model's cells."""

from flout import schemas
from flout.analysis.cells import cell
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
    seed: int,
    cells: dict[tuple[str, str, str], Output],
    subsets: dict[tuple[str, str, str], Output],
) -> None:
    for key in cells:
        group, arm = key[0], key[1:]
        rows = cell(
            *(sample, rewrites[arm], verdicts[arm], metrics),
            group=group,
            model=label,
            generator=arm[0],
            modifier=arm[1],
            seed=seed,
            is_people=is_people,
            own_verifiers=own_verifiers,
            keeps_answer=keeps_answer.get(arm, True),
        )
        cells[key].write(rows[rows["subset"] == CELL_SUBSET], schemas.CELLS)
        subsets[key].write(rows[rows["subset"] != CELL_SUBSET], schemas.CELLS)
