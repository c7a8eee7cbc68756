"""Draw the figures."""

from flout.report.figures import cluster_map, heat, intervals, note, save, steps
from flout.report.figures.dose import curves
from flout.report.figures.profile import drops_by_way
from flout.report.figures.remedies import gain_against_listening
from flout.report.left_out import left_out
from flout.report.privacy import given_nothing_private
from flout.report.stopped import stopped_early
from flout.report.tables import cell_table
from flout.runner.job import Output, Table
from flout.study import CELL_SUBSET


@given_nothing_private
def main(
    looks: Table | None,
    profile: Table,
    significance: Table,
    breakdowns: Table,
    attrition: Table,
    clusters: Table,
    dose: Table | None,
    remedies: Table | None,
    svg: dict[str, Output],
    pdf: dict[str, Output],
) -> None:
    cells = cell_table(significance)
    figures = {
        "profile": drops_by_way(profile),
        "heat_closed": heat.heat_map(cells[cells["group"] == "closed"], "drop in accuracy (%)"),
        "heat_open": heat.heat_map(cells[cells["group"] == "open"], "drop in score (%)"),
        "forest": intervals.forest(significance[significance["subset"] == CELL_SUBSET]),
        "true_answers": intervals.by_true_answer(breakdowns),
        "attrition": steps.attrition(attrition),
        "clusters": cluster_map.cluster_map(clusters),
    }
    if dose is not None:
        figures["dose"] = curves(dose)
    if remedies is not None:
        figures["remedies"] = gain_against_listening(remedies)
    for name in svg:
        is_rated = name not in ("clusters", "dose")  # Neither rests on raters' verdicts.
        said = [*(left_out(profile) if is_rated else ()), *stopped_early(looks)]
        note(figures[name], " ".join(said))
        save(figures[name], svg[name].path, pdf[name].path)
