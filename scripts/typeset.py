"""Write the tables as LaTeX and Markdown."""

import pandas as pd

from flout.report import typeset
from flout.report.layouts import layouts
from flout.report.overview import layouts as overview_layouts
from flout.runner.job import Output, Table


def main(
    significance: Table,
    families: list[Table],
    trained: Table | None,
    further: Table,
    overview: dict[str, Table | None],
    latex: dict[str, Output],
    markdown: dict[str, Output],
) -> None:
    tables = layouts(significance, pd.concat(families, ignore_index=True), trained, further)
    tables |= overview_layouts(overview)
    for name in latex:
        latex[name].write(typeset.latex(name, tables[name]))
        markdown[name].write(typeset.markdown(tables[name]))
