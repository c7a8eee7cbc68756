"""Write the doses and their fillers."""

from flout import schemas
from flout.perturbations.graph.doses import doses
from flout.runner.job import Arm, Output, Table


def main(sample: Table, scenes: Table, seed: int, rewrites: dict[Arm, Output]) -> None:
    tables = doses(sample, scenes, seed)
    for (_, name), output in rewrites.items():
        output.write(tables[name], schemas.PERTURBATIONS)
