"""Add one generator's modifiers to a sample."""

from pathlib import Path

from flout import job, schemas
from flout.models.model import Model
from flout.perturbations.rewriting import rewrite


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
        good = (table["status"] == "ok").sum()
        job.log.info(
            "%s/%s: %d of %d rewrites are well-formed.", model.name, modifier, good, len(table)
        )
        schemas.write(table, schemas.PERTURBATIONS, path)


if __name__ == "__main__":
    job.run(main)
