"""Ask one model every wording of one shard."""

from pathlib import Path

from flout import schemas
from flout.answering.predictions import answer, questions_of_shard
from flout.models.model import Model
from flout.runner import job
from flout.study import arm_name


def main(
    settings: job.Json,
    shard: int,
    sample: Path,
    rewrites: list[Path],
    pin: job.Json,
    predictions: Path,
) -> None:
    questions = questions_of_shard(schemas.read(sample), shard, settings["shards"])
    questions = questions[questions["group"].isin(settings["groups"])]
    written = schemas.read_arms(settings["arms"], rewrites)
    arms = {arm_name(*arm): table for arm, table in written.items()}
    table = answer(Model.from_settings(settings["model"], pin), questions, arms)
    schemas.write(table, schemas.PREDICTIONS, predictions)


if __name__ == "__main__":
    job.run(main)
