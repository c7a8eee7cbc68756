"""Compare each family of modifiers with the rest."""

from flout.analysis.families import families
from flout.runner.job import Output, Table
from flout.schemas.analysis import FAMILIES


def main(
    pairs: Table,
    clusters: Table,
    maxims: Table,
    cells: dict[tuple[str, str], Output],
    table4: Output,
) -> None:
    table = families(pairs, clusters, maxims)
    for (group, by), cell in cells.items():
        cell.write(table[(table["group"] == group) & (table["by"] == by)], FAMILIES)
    table4.write(table)
