"""Choose the questions and check their images."""

from flout import schemas
from flout.config.datasets import RECORDED_KINDS
from flout.data import columns
from flout.data.selection import select
from flout.runner.job import Json, Output, Table


def main(
    questions: Table,
    avoided: list[Table],
    growth: Table | None,
    dataset: Json,
    sampler: str,
    size: int,
    is_gated: bool,
    seed: int,
    by: list[str],
    sample: Output,
    hashes: Output,
    pool: Output,
) -> None:
    columns.check(questions, by)  # Here, since every step that asks a model comes later.
    choice = {"dataset": dataset, "sampler": sampler, "size": size, "seed": seed}
    if growth is not None:
        choice["part" if is_gated else "size"] = int(growth["size"].iloc[-1])
    chosen, found = select(
        questions, avoided, choice | {"recorded": dataset["kind"] in RECORDED_KINDS}
    )
    sample.write(chosen, schemas.SAMPLE)
    hashes.write(found)
    pool.write({"questions": len(questions)})
