"""Read the data set."""

from flout import registry, schemas
from flout.config.datasets import DatasetConfig
from flout.runner.job import Output
from flout.storage.fingerprints import same_files


def main(dataset: DatasetConfig, files: dict[str, str], questions: Output) -> None:
    questions.write(registry.DATASETS.load_entry(dataset.kind)(dataset), schemas.QUESTIONS)
    same_files(files, dataset.files())
