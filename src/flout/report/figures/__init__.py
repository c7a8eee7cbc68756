"""The figures, sized for a paper's page. This module holds what they share."""

import textwrap
import warnings
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

WIDTH = 7.0
# Okabe and Ito's colours, which most colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
GREY = "#8a919c"

mpl.rcParams.update(
    {
        "font.size": 8,
        "axes.titlesize": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.6,
        "legend.frameon": False,
        "text.parse_math": False,  # Names are the user's, and may hold a dollar sign.
        "pdf.fonttype": 42,
        "svg.hashsalt": "flout",
    }
)


def canvas(height: float, width: float = WIDTH) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def notice(text: str) -> Figure:
    """In place of a figure that there is no data for."""
    figure = canvas(0.5)
    figure.text(0.5, 0.5, textwrap.fill(text, 110), ha="center", va="center", color="#555")
    return figure


def short(label: str, width: int = 34) -> str:
    return label if len(label) <= width else f"{label[: width - 1]}\u2026"


def save(figure: Figure, svg: Path, pdf: Path) -> None:
    with warnings.catch_warnings(action="ignore"):  # A glyph that the font lacks shows as a box.
        figure.savefig(svg, metadata={"Date": None})
        figure.set_layout_engine(None)  # It is laid out now, which takes longer than drawing it.
        figure.savefig(pdf, metadata={"CreationDate": None})
