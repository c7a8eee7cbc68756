"""Compare each family of modifiers with the rest."""

from itertools import product
from pathlib import Path

from flout import schemas
from flout.analysis.families import families
from flout.report.tables import write_csv
from flout.runner import job
from flout.schemas.analysis import FAMILIES
from flout.study import GROUPINGS, GROUPS


def main(
    settings: job.Json, pairs: Path, clusters: Path, maxims: Path, cells: list[Path], table4: Path
) -> None:
    table = families(
        schemas.read(pairs), schemas.read(clusters), schemas.read(maxims), settings["seed"]
    )
    for (group, by), path in zip(product(GROUPS, GROUPINGS), cells, strict=True):
        schemas.write(table[(table["group"] == group) & (table["by"] == by)], FAMILIES, path)
    write_csv(table, table4)


if __name__ == "__main__":
    job.run(main)
