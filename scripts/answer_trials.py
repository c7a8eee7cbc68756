"""Ask one model every wording of one shard, with each remedy and without any."""

from flout import schemas
from flout.answering.predictions import answer_together, questions_of_shard
from flout.config.remedies import Remedy
from flout.models.model import Model
from flout.runner.job import Arm, ByArm, Output, Table
from flout.study import arm_name


def main(
    sample: Table,
    rewrites: ByArm,
    model: Model,
    remedies: list[Remedy],
    tried_arms: list[Arm],
    shard: int,
    shards: int,
    predictions: dict[str, Output],
) -> None:
    questions = questions_of_shard(sample, shard, shards)
    arms = {arm_name(*arm): table for arm, table in rewrites.items()}
    tried = {arm_name(*arm): rewrites[arm] for arm in tried_arms}
    trials = [(model.with_remedy(one), tried) for one in remedies]
    # The replies without a remedy only go to the store, where the rule `answer` finds them.
    _, *tables = answer_together(questions, [(model, arms), *trials])
    for remedy, table in zip(remedies, tables, strict=True):
        predictions[remedy.name].write(table, schemas.PREDICTIONS)
