"""Add one generator's modifiers to a sample."""

from flout import schemas
from flout.config.files import TableFile
from flout.models.model import Model
from flout.perturbations import announce
from flout.perturbations.edits import edited
from flout.perturbations.rewriting import rewrite
from flout.runner.job import Arm, Output, Table
from flout.study import arm_name


def main(
    sample: Table,
    model: Model,
    templates: dict[str, str],
    checks: dict[Arm, list[str]],
    attempts: int,
    max_tokens: int | None,
    seed: int,
    edits: TableFile | None,
    rewrites: dict[str, Output],
) -> None:
    tables = rewrite(
        model,
        sample,
        list(rewrites),
        templates=templates,
        attempts=attempts,
        max_tokens=max_tokens,
        seed=seed,
        checks={modifier: listed for (_, modifier), listed in checks.items()},
    )
    for arm, listed in checks.items():
        table = edited(tables[arm[1]], sample, arm_name(*arm), edits, listed)
        announce(arm_name(*arm), table)
        rewrites[arm[1]].write(table, schemas.PERTURBATIONS)
