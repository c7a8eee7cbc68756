"""Tables 1 and 2 as heat maps."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from flout import schemas
from flout.report.figures import WIDTH, canvas, notice, short
from flout.report.wording import starred


def heat_map(cells: pd.DataFrame, label: str) -> Figure:
    if not cells["n"].any():
        return notice("There are no pairs of this kind.")
    models = list(cells["model"].unique())
    arms = list(dict.fromkeys(zip(cells["generator"], cells["modifier"], strict=True)))
    drops = np.full((len(models), len(arms)), np.nan)
    limit = max(5.0, cells["drop_pct"].abs().fillna(0).max())
    width = min(max(WIDTH, 0.8 * len(arms) + 2), 1.2 * len(arms) + 2.4)
    figure = canvas(max(0.45 * len(models) + 0.6, 1.5), width)
    axes = figure.subplots()
    worst = cells[cells["drop_pct"] > 0].groupby("modifier")["drop_pct"].max()
    for cell in schemas.rows(cells):
        y, x = models.index(cell.model), arms.index((cell.generator, cell.modifier))
        drops[y, x] = cell.drop_pct
        text = starred(cell).replace("-", "\u2212") or "\u2013"
        weight = "bold" if text.endswith("*") else "normal"
        axes.text(x, y - 0.1, text, ha="center", va="center", size=9, weight=weight)
        axes.text(x, y + 0.24, f"n = {cell.n}", ha="center", va="center", size=6)
        if cell.drop_pct == worst.get(cell.modifier):
            axes.add_patch(Rectangle((x - 0.47, y - 0.45), 0.94, 0.9, fill=False, lw=1.5, zorder=3))
    edges = np.arange(len(arms) + 1) - 0.5, np.arange(len(models) + 1) - 0.5
    mesh = axes.pcolormesh(
        *edges, drops, cmap="RdBu_r", vmin=-1.6 * limit, vmax=1.6 * limit, ec="white", lw=1
    )
    axes.set_xticks(
        range(len(arms)), [f"{short(who, 14)}\n{short(kind, 14)}" for who, kind in arms], size=7
    )
    axes.set_yticks(range(len(models)), list(map(short, models)))
    axes.invert_yaxis()
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    figure.colorbar(mesh, label=label, aspect=14, pad=0.02).ax.spines[:].set_visible(False)
    return figure
