"""List what raters are asked."""

from pathlib import Path

from flout import schemas
from flout.runner import job
from flout.study import arm_name
from flout.verification import tasks as listing


def main(
    settings: job.Json, questions: Path, sample: Path, rewrites: list[Path], tasks: Path
) -> None:
    arms = schemas.read_arms(settings["arms"], rewrites)
    table = listing.tasks(
        schemas.read(questions),
        schemas.read(sample),
        {arm_name(*arm): written for arm, written in arms.items()},
        kind=settings["task"],
        originals=settings["originals"],
        seed=settings["seed"],
    )
    schemas.write(table, schemas.TASKS, tasks)


if __name__ == "__main__":
    job.run(main)
