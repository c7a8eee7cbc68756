"""Work out what each remedy gains and costs, and which to recommend."""

from flout.analysis.remedies.tables import SCHEMAS, of_study
from flout.config.remedies import Remedy
from flout.remedies.describing import described as in_words
from flout.report.left_out import left_out_of
from flout.report.remedies import Described, advice, lines
from flout.report.stopped import stopped_early
from flout.runner.job import ByArm, Json, Output, Table
from flout.training.describing import described as checkpoint_in_words


def main(
    looks: Table | None,
    outcomes: Table,
    tried: ByArm,
    remedies: list[Remedy],
    checkpoints: dict[str, Json],
    seed: int,
    figures: dict[str, Output],
    tables: dict[str, Output],
    described: Output,
    text: Output,
) -> None:
    said = {one.name: Described(**in_words(one)) for one in remedies}
    said |= {name: Described(**checkpoint_in_words(**one)) for name, one in checkpoints.items()}
    found = of_study(outcomes, tried, {name: one.calls for name, one in said.items()}, seed)
    for name, table in found._asdict().items():
        for output in (figures[name], tables[name]):
            output.write(table, SCHEMAS[name])
    described.write({name: one._asdict() for name, one in said.items()})
    advised = advice(found, said, left_out_of(outcomes))
    text.write("".join(f"{line}\n" for line in [*lines(advised), *stopped_early(looks)]))
