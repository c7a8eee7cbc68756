"""Read the data set."""

from pathlib import Path

from flout import schemas
from flout.data import datasets
from flout.runner import job
from flout.storage.fingerprints import same_files


def main(settings: job.Json, questions: Path) -> None:
    module, config = datasets.from_settings(settings["dataset"])
    schemas.write(module.load(config), schemas.QUESTIONS, questions)
    same_files(settings["files"], config.files())


if __name__ == "__main__":
    job.run(main)
