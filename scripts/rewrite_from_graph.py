"""Add modifiers to a sample from its scene graphs."""

from flout import schemas
from flout.config.checks import TEXT_CHECKS
from flout.config.files import TableFile
from flout.config.schema import GRAPH
from flout.perturbations.edits import edited
from flout.perturbations.graph.writing import modifiers
from flout.runner.job import Output, Table
from flout.study import arm_name


def main(
    sample: Table, scenes: Table, seed: int, edits: TableFile | None, rewrites: dict[str, Output]
) -> None:
    for modifier, table in modifiers(sample, scenes, list(rewrites), seed).items():
        kept = edited(table, sample, arm_name(GRAPH, modifier), edits, TEXT_CHECKS)
        rewrites[modifier].write(kept, schemas.PERTURBATIONS)
