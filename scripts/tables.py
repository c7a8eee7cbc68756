"""Write the tables of cells."""

from flout.report.tables import cell_table, control_table, paper_table, subset_table
from flout.runner.job import Output, Table


def main(
    significance: Table,
    table1: Output,
    table2: Output,
    table3: Output,
    table6: Output,
    subsets: Output,
) -> None:
    cells = cell_table(significance)
    table1.write(paper_table(cells[cells["group"] == "closed"]))
    table2.write(paper_table(cells[cells["group"] == "open"]))
    table3.write(cells)
    table6.write(control_table(significance))
    subsets.write(subset_table(significance))
