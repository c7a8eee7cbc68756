"""Have one model check the rewrites of other generators."""

from pathlib import Path

from flout import schemas
from flout.models.model import Model
from flout.runner import job
from flout.verification.by_model import check


def main(
    settings: job.Json, sample: Path, rewrites: list[Path], pin: job.Json, verdicts: Path
) -> None:
    model = Model.from_settings(settings["model"], pin)
    arms = schemas.read_arms(settings["arms"], rewrites)
    table = check(model, schemas.read(sample), arms, settings["template"])
    schemas.write(table, schemas.MODEL_VERDICTS, verdicts)


if __name__ == "__main__":
    job.run(main)
