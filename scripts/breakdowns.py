"""Split the drop, and say what each cell could have found."""

from flout.analysis.breakdowns import breakdowns as split
from flout.analysis.diagnostics import diagnostics as diagnose
from flout.runner.job import Output, Table
from flout.schemas.analysis import BREAKDOWNS, DIAGNOSTICS


def main(
    sample: Table,
    pairs: Table,
    effect_pct: float,
    breakdowns: list[Output],
    diagnostics: list[Output],
) -> None:
    parts, cells = split(pairs), diagnose(pairs, len(sample), effect_pct)
    for output in breakdowns:
        output.write(parts, BREAKDOWNS)
    for output in diagnostics:
        output.write(cells, DIAGNOSTICS)
