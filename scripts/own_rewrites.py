"""Take one kind of modifier from a user's file of rewrites."""

from pathlib import Path

from flout import schemas
from flout.config.files import TableFile
from flout.data.supplied.rewrites import read
from flout.perturbations import announce, given
from flout.runner import job
from flout.storage.fingerprints import same_files
from flout.study import arm_name


def main(settings: job.Json, questions: Path, sample: Path, rewrites: Path) -> None:
    generator, modifier = settings["arm"]
    found = read(file := TableFile(**settings["file"]))
    same_files(settings["files"], file.files())
    table = given.own(found, modifier, schemas.read(questions), schemas.read(sample))
    announce(arm_name(generator, modifier), table)
    schemas.write(table, schemas.PERTURBATIONS, rewrites)


if __name__ == "__main__":
    job.run(main)
