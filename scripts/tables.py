"""Write the tables of cells."""

from pathlib import Path

from flout import schemas
from flout.report.tables import cell_table, control_table, paper_table, subset_table, write_csv
from flout.runner import job


def main(
    significance: Path, table1: Path, table2: Path, table3: Path, table6: Path, subsets: Path
) -> None:
    rows = schemas.read(significance)
    cells = cell_table(rows)
    write_csv(paper_table(cells[cells["group"] == "closed"]), table1)
    write_csv(paper_table(cells[cells["group"] == "open"]), table2)
    write_csv(cells, table3)
    write_csv(control_table(rows), table6)
    write_csv(subset_table(rows), subsets)


if __name__ == "__main__":
    job.run(main)
