"""A table as LaTeX and as Markdown."""

import re
from collections.abc import Iterable

from pylatexenc.latexencode import UnicodeToLatexEncoder
from tabulate import tabulate

from flout.report.layouts import Layout

_ENCODER = UnicodeToLatexEncoder(
    replacement_latex_protection="braces-all",
    unknown_char_policy="replace",
    unknown_char_warning=False,
)


def latex(name: str, layout: Layout) -> str:
    """It needs the booktabs package, and T1 font encoding."""
    table = layout.cells

    def line(cells: Iterable[str]) -> str:
        # Without the braces, a first cell that starts with [ or * would be read as an option.
        return "{}" + " & ".join(map(_as_latex, cells)) + r" \\"

    return "\n".join(
        [
            r"\begin{table}",
            r"\centering\small",
            rf"\caption{{{_as_latex(layout.caption)}}}\label{{tab:flout-{name}}}",
            rf"\begin{{tabular}}{{{'l' * layout.labels}{'r' * (table.shape[1] - layout.labels)}}}",
            r"\toprule",
            line(table.columns),
            r"\midrule",
            *map(line, table.to_numpy()),
            r"\bottomrule",
            r"\end{tabular}",
            "\\end{table}\n",
        ]
    )


def _as_latex(text: str) -> str:
    if re.fullmatch(r"-?[\d.]+\*?( to -?[\d.]+)?", text):
        return text.replace("-", "$-$")
    return str(_ENCODER.unicode_to_latex(" ".join(text.split())))


def markdown(layout: Layout) -> str:
    table = layout.cells
    align = ["left"] * layout.labels + ["right"] * (table.shape[1] - layout.labels)
    body = tabulate(
        [list(map(_as_markdown, row)) for row in table.to_numpy()],
        list(map(_as_markdown, table.columns)),
        "pipe",
        disable_numparse=True,
        colalign=align if len(table) else None,
    )
    return f"{layout.caption}\n\n{body}\n"


def _as_markdown(text: str) -> str:
    return re.sub(r"([\\`*_|<>\[\]&$~])", r"\\\1", " ".join(text.split()))
