"""Have one model check the rewrites of other generators."""

from flout import schemas
from flout.models.model import Model
from flout.runner.job import ByArm, Output, Table
from flout.verification.by_model import check


def main(sample: Table, rewrites: ByArm, model: Model, template: str, verdicts: Output) -> None:
    verdicts.write(check(model, sample, rewrites, template), schemas.MODEL_VERDICTS)
