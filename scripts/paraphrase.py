"""Have a generator put each question in other words."""

from flout import registry, schemas
from flout.models.model import Model
from flout.runner.job import Arm, Output, Table


def main(
    sample: Table,
    model: Model,
    templates: dict[str, str],
    checks: dict[Arm, list[str]],
    attempts: int,
    rewrites: dict[Arm, Output],
) -> None:
    for arm, output in rewrites.items():
        write = registry.CONTROLS.load_entry(arm[1]).write_all
        table = write(model, sample, templates[arm[1]], attempts, checks[arm])
        output.write(table, schemas.PERTURBATIONS)
