"""Draw the figures."""

from pathlib import Path

from flout import schemas
from flout.report.figures import cluster_map, heat, intervals, save, steps
from flout.report.tables import cell_table
from flout.runner import job
from flout.study import CELL_SUBSET


def main(
    significance: Path,
    breakdowns: Path,
    attrition: Path,
    clusters: Path,
    svg: list[Path],
    pdf: list[Path],
) -> None:
    rows = schemas.read(significance)
    cells = cell_table(rows)
    figures = {
        "heat_closed": heat.heat_map(cells[cells["group"] == "closed"], "drop in accuracy (%)"),
        "heat_open": heat.heat_map(cells[cells["group"] == "open"], "drop in score (%)"),
        "forest": intervals.forest(rows[rows["subset"] == CELL_SUBSET]),
        "true_answers": intervals.by_true_answer(schemas.read(breakdowns)),
        "attrition": steps.attrition(schemas.read(attrition)),
        "clusters": cluster_map.cluster_map(schemas.read(clusters)),
    }
    for paths in zip(svg, pdf, strict=True):
        save(figures[paths[0].stem], *paths)


if __name__ == "__main__":
    job.run(main)
