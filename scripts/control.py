"""Write one control arm."""

from importlib import import_module
from pathlib import Path

from flout import registry, schemas
from flout.runner import job


def main(settings: job.Json, sample: Path, rewrites: list[Path], control: Path) -> None:
    module = import_module(registry.CONTROLS[settings["control"]])
    arms = schemas.read_arms(settings["arms"], rewrites)
    table = module.write(schemas.read(sample), arms, settings["seed"])
    schemas.write(table, schemas.PERTURBATIONS, control)


if __name__ == "__main__":
    job.run(main)
