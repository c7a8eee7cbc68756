"""Take one kind of modifier from a user's file of rewrites."""

from flout import schemas
from flout.config.files import TableFile
from flout.data.supplied.rewrites import read
from flout.perturbations import announce, given
from flout.runner.job import Arm, Output, Table
from flout.storage.fingerprints import same_files
from flout.study import arm_name


def main(
    questions: Table,
    sample: Table,
    file: TableFile,
    files: dict[str, str],
    checks: dict[Arm, list[str]],
    rewrites: Output,
) -> None:
    [(arm, listed)] = checks.items()
    table = given.own(read(file), arm[1], questions, sample, listed)
    same_files(files, file.files())
    announce(arm_name(*arm), table)
    rewrites.write(table, schemas.PERTURBATIONS)
