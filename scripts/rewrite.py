"""Add one generator's modifiers to a sample."""

from pathlib import Path

from flout import schemas
from flout.models.model import Model
from flout.perturbations import announce
from flout.perturbations.rewriting import rewrite
from flout.runner import job
from flout.study import arm_name


def main(settings: job.Json, sample: Path, pin: job.Json, rewrites: list[Path]) -> None:
    model = Model.from_settings(settings["model"], pin)
    tables = rewrite(
        model,
        schemas.read(sample),
        settings["modifiers"],
        templates=settings["templates"],
        attempts=settings["attempts"],
        max_tokens=settings["max_tokens"],
        seed=settings["seed"],
    )
    for (modifier, table), path in zip(tables.items(), rewrites, strict=True):
        announce(arm_name(model.name, modifier), table)
        schemas.write(table, schemas.PERTURBATIONS, path)


if __name__ == "__main__":
    job.run(main)
