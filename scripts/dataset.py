"""Read the data set."""

from importlib import import_module
from pathlib import Path

from pydantic import TypeAdapter

from flout import job, registry, schemas
from flout.config.datasets import DatasetConfig


def main(settings: job.Json, questions: Path) -> None:
    config: DatasetConfig = TypeAdapter(DatasetConfig).validate_python(settings["dataset"])
    table = import_module(registry.DATASETS[config.kind]).load(config)
    schemas.write(table, schemas.QUESTIONS, questions)


if __name__ == "__main__":
    job.run(main)
