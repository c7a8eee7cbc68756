"""Ask one model every wording of one shard."""

from flout import schemas
from flout.answering.predictions import answer, questions_of_shard
from flout.models.model import Model
from flout.runner.job import ByArm, Output, Table
from flout.study import arm_name


def main(
    sample: Table,
    rewrites: ByArm,
    model: Model,
    groups: list[str],
    shard: int,
    shards: int,
    predictions: Output,
) -> None:
    questions = questions_of_shard(sample[sample["group"].isin(groups)], shard, shards)
    arms = {arm_name(*arm): table for arm, table in rewrites.items()}
    predictions.write(answer(model, questions, arms), schemas.PREDICTIONS)
