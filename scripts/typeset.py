"""Write the tables as LaTeX and Markdown."""

import pandas as pd

from flout.analysis.profile.tables import Profile
from flout.report.privacy import given_nothing_private
from flout.report.stopped import stopped_early
from flout.report.tables import cell_table
from flout.report.typeset import paper
from flout.report.typeset import profile as of_profile
from flout.report.typeset import remedies as of_remedies
from flout.report.typeset.latex import latex as as_latex
from flout.report.typeset.markdown import markdown as as_markdown
from flout.runner.job import Output, Table


@given_nothing_private
def main(
    looks: Table | None,
    significance: Table,
    families: list[Table],
    trained: Table | None,
    further: Table,
    overview: dict[str, Table | None],
    profile: dict[str, Table],
    remedies: dict[str, Table] | None,
    effect_pct: float,
    latex: dict[str, Output],
    markdown: dict[str, Output],
) -> None:
    tables = paper.tables(significance, pd.concat(families, ignore_index=True), trained, further)
    tables |= paper.overviews(overview)
    tables |= of_profile.tables(Profile(**profile), effect_pct)
    if remedies is not None:
        tables |= of_remedies.tables(remedies["gains"], remedies["summary"])
    cells = pd.concat([cell_table(significance), further])
    for name in latex:
        table = paper.with_sources(name, tables[name], cells, profile["drops"])
        table = table._replace(caption=" ".join([table.caption, *stopped_early(looks)]))
        latex[name].write(as_latex(name, table))
        markdown[name].write(as_markdown(table))
