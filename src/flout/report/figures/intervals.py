"""Drops with their intervals: every cell beside the controls, and each arm by true answer."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from flout import registry, schemas
from flout.report.figures import COLOURS, GREY, canvas, notice, short
from flout.report.wording import TRUE_ANSWERS
from flout.study import ALPHA, CONTROL, GROUPS, arm_name
from flout.study.perturbation import controls_with, of_arm

COMPARABLE = tuple(
    name
    for name in registry.CONTROLS
    if of_arm(CONTROL, name).role not in ("planted lie", "no image")
)
"""An untrue modifier has no drop, and that of a blind model would dwarf the rest."""
FLOOR = "#dfe2e7"
TITLES = {"closed": "Closed questions", "open": "Open questions"}


def forest(cells: pd.DataFrame) -> Figure:
    cells = cells[(cells["generator"] != CONTROL) | cells["modifier"].isin(COMPARABLE)]
    groups = [group for group in GROUPS if cells.loc[cells["group"] == group, "n"].any()]
    if not groups:
        return notice("There are no pairs.")
    places: dict[tuple[str, str], int] = {}
    for model, own in cells.groupby("model", sort=False):
        for arm in dict.fromkeys(["", *map(arm_name, own["generator"], own["modifier"])]):
            places[str(model), arm] = len(places)
    figure = canvas(0.155 * len(places) + 1)
    panels = figure.subplots(1, len(groups), sharey=True, squeeze=False)[0]
    for axes, group in zip(panels, groups, strict=True):
        for cell in schemas.rows(cells[cells["group"] == group]):
            y, is_control = (
                places[cell.model, arm_name(cell.generator, cell.modifier)],
                cell.generator == CONTROL,
            )
            _point(axes, cell, y, GREY if is_control else COLOURS[0], filled=cell.p_holm < ALPHA)
            if (
                is_control
                and cell.modifier in controls_with("noise floor")
                and pd.notna(cell.drop_pct)
            ):
                _floor(
                    axes,
                    cell,
                    [row for (model, arm), row in places.items() if model == cell.model and arm],
                )
        _frame(axes, TITLES[group])
    panels[0].set_yticks(list(places.values()), [short(arm or model) for model, arm in places])
    for label, (_, arm) in zip(panels[0].get_yticklabels(), places, strict=True):
        label.set(weight="normal" if arm else "bold", size=7 if arm else 8)
    panels[0].set_ylim(len(places) - 0.3, -0.5)
    keys: list[Any] = [
        Line2D([], [], color=COLOURS[0], marker="o", ms=4, mfc=face, lw=1, label=text)
        for face, text in [(COLOURS[0], f"corrected p < {ALPHA}"), ("white", "not significant")]
    ]
    if (
        (cells["generator"] == CONTROL) & cells["modifier"].isin(controls_with("noise floor"))
    ).any():
        keys.append(Patch(color=FLOOR, label="noise floor (asked again)"))
    figure.legend(handles=keys, loc="outside lower center", ncols=3)
    return figure


def _floor(axes: Axes, repeat: Any, rows: Sequence[int]) -> None:
    """The repeat's interval; or, where too few answers differ for one, its drop either way."""
    size = abs(repeat.drop_pct)
    low, high = (-size, size) if pd.isna(repeat.ci_low) else (repeat.ci_low, repeat.ci_high)
    axes.fill_betweenx([min(rows) - 0.5, max(rows) + 0.5], low, high, color=FLOOR, lw=3, zorder=0)


def by_true_answer(breakdowns: pd.DataFrame) -> Figure:
    rows = breakdowns.query("by == 'true_answer' and model == '' and group == 'closed'")
    if rows.empty:
        return notice("There are no pairs of closed questions.")
    arms = list(dict.fromkeys(map(arm_name, rows["generator"], rows["modifier"])))
    titles = {
        one: f"True answer: {text}"
        for one, text in TRUE_ANSWERS.items()
        if one in set(rows["value"])
    }
    figure = canvas(0.24 * len(arms) + 0.85)
    panels = figure.subplots(1, len(titles), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (answer, title) in zip(panels, titles.items(), strict=True):
        for row in schemas.rows(rows[rows["value"] == answer]):
            _point(
                axes,
                row,
                arms.index(arm_name(row.generator, row.modifier)),
                COLOURS[0],
                filled=True,
            )
        _frame(axes, title)
    panels[0].set_yticks(range(len(arms)), list(map(short, arms)))
    panels[0].set_ylim(len(arms) - 0.4, -0.6)
    return figure


def _point(axes: Axes, row: Any, y: int, colour: str, *, filled: bool) -> None:
    axes.plot([row.ci_low, row.ci_high], [y, y], color=colour, lw=1)
    axes.plot(row.drop_pct, y, "o", ms=4, color=colour, mfc=colour if filled else "white")


def _frame(axes: Axes, title: str) -> None:
    axes.axvline(0, color="black", lw=0.6, zorder=1)
    axes.set(title=title, xlabel="drop (%)")
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="y", color="#eef0f3", lw=0.5)
    axes.set_axisbelow(True)
