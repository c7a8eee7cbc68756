"""Write recorded rewrites and replies as if they had been asked for."""

from pathlib import Path

from flout import schemas
from flout.answering.recordings import predictions_of
from flout.data import datasets
from flout.perturbations import announce
from flout.perturbations.given import given
from flout.runner import job
from flout.storage.fingerprints import same_files
from flout.study import arm_name


def main(settings: job.Json, sample: Path, rewrites: list[Path], predictions: list[Path]) -> None:
    module, config = datasets.from_settings(settings["dataset"])
    recording, questions = module.recording(config), schemas.read(sample)
    same_files(settings["files"], config.files())
    arms = [(generator, modifier) for generator, modifier in settings["arms"]]
    for arm, path in zip(arms, rewrites, strict=True):
        table = given(questions, recording.rewrites[arm], as_given=True)
        announce(arm_name(*arm), table)
        schemas.write(table, schemas.PERTURBATIONS, path)
    for model, path in zip(settings["models"], predictions, strict=True):
        schemas.write(predictions_of(model, recording, questions, arms), schemas.PREDICTIONS, path)


if __name__ == "__main__":
    job.run(main)
