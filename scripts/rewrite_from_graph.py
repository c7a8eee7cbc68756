"""Add modifiers to a sample from its scene graphs."""

from flout import schemas
from flout.perturbations.graph.writing import modifiers
from flout.runner.job import Output, Table


def main(sample: Table, scenes: Table, seed: int, rewrites: dict[str, Output]) -> None:
    for modifier, table in modifiers(sample, scenes, list(rewrites), seed).items():
        rewrites[modifier].write(table, schemas.PERTURBATIONS)
