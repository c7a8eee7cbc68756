"""The figures, each as wide as a paper's column. This module holds what they share."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.text import Text

from flout.report.figures import fonts
from flout.report.names import ems

WIDTH = 3.3
"""In inches, as all lengths here are."""
SIZE = 6.5
"""Of most text, in points."""
LINE = 0.12
# Okabe and Ito's colours, which most colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
MARKERS = "osD^vP"
GREY = "#8a919c"
TITLES = {"closed": "Closed questions", "open": "Open questions"}

mpl.rcParams.update(
    {
        "font.family": fonts.DEFAULT,
        "font.size": SIZE,
        "axes.titlesize": 7,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.6,
        "legend.frameon": False,
        "legend.columnspacing": 1,
        "legend.handletextpad": 0.4,
        "text.parse_math": False,  # Names are the user's, and may hold a dollar sign.
        "pdf.fonttype": 42,
        "svg.hashsalt": "flout",
    }
)


def canvas(height: float) -> Figure:
    return Figure(figsize=(WIDTH, height), layout="constrained")


def notice(text: str) -> Figure:
    """In place of a figure that there is no data for."""
    words = wrapped(text, WIDTH - 0.3)
    figure = canvas(0.3 + LINE * lines(words))
    figure.text(0.5, 0.5, words, ha="center", va="center", color="#555")
    return figure


def wrapped(name: str, width: float) -> str:
    """In lines of about that width. It is never cut short, since two may differ only at the end."""
    found = [""]
    for word in re.split(r"(?<=[-_/: \]])", fonts.drawable(name)):
        for piece in [word] if _inches(word.rstrip()) <= width else word:
            is_mark = unicodedata.category(piece[:1] or " ").startswith("M")
            if found[-1] and not is_mark and _inches((found[-1] + piece).rstrip()) > width:
                found.append("")
            found[-1] += piece
    return "\n".join(one.strip() for one in found)


def _inches(text: str) -> float:
    return 1.12 * ems(text) * SIZE / 72  # DejaVu Sans is wider than a book face.


def lines(text: str) -> int:
    return text.count("\n") + 1


def rows(labels: Sequence[str], least: Sequence[float]) -> tuple[list[float], float]:
    """The middle of each label's row, from the top, and the height of them all."""
    heights = [max(low, LINE * lines(one)) for one, low in zip(labels, least, strict=True)]
    middles = [end - one / 2 for end, one in zip(accumulate(heights), heights, strict=True)]
    return middles, sum(heights)


def legend(figure: Figure, keys: Sequence[tuple[Artist, str]]) -> None:
    """Below the figure, which grows to make room for it."""
    labels = [wrapped(name, WIDTH - 0.6) for _, name in keys]
    columns = max(1, int((WIDTH - 0.1) / (max(map(_inches, labels)) + 0.35)))
    made = figure.legend(
        [key for key, _ in keys], labels, loc="outside lower center", ncols=columns
    )
    _choose_fonts(made)
    figure.set_figheight(figure.get_figheight() + made.get_window_extent().height / figure.dpi)


def note(figure: Figure, text: str) -> None:
    """Above the figure, so that it stays with it wherever it is printed."""
    if words := wrapped(text, WIDTH - 0.3):
        figure.suptitle(words, size=SIZE)
        figure.set_figheight(figure.get_figheight() + LINE * lines(words))


def save(figure: Figure, svg: Path, pdf: Path) -> None:
    _choose_fonts(figure)
    figure.savefig(svg, metadata={"Date": None})
    figure.set_layout_engine(None)  # It is laid out now, which takes longer than drawing it.
    with fonts.without_shaping_tables():
        figure.savefig(pdf, metadata={"CreationDate": None})


def _choose_fonts(artist: Artist) -> None:
    for text in artist.findobj(Text):
        fonts.choose(text)
