"""Attrition: how many questions of each arm reach each step."""

import pandas as pd
from matplotlib.figure import Figure

from flout.report.figures import canvas, short
from flout.study import CONTROL, arm_name

STEPS = {
    "sampled": ("sampled", "#e8eaee"),
    "rewritten": ("rewritten", "#bcd5e8"),
    "well_formed": ("well-formed", "#7fb2d6"),
    "verified": ("verified", "#3687bf"),
}


def attrition(counts: pd.DataFrame) -> Figure:
    counts = counts[counts["generator"] != CONTROL]
    steps = [step for step in STEPS if counts[step].notna().any()]
    totals = counts.groupby(["generator", "modifier", "model"], sort=False)[
        [*steps, "scored"]
    ].sum()
    by_arm = totals.groupby(["generator", "modifier"], sort=False).mean().astype(float)
    figure = canvas(0.24 * len(by_arm) + 0.8)
    axes, rows = figure.subplots(), range(len(by_arm))
    for step in steps:
        axes.barh(rows, by_arm[step], 0.7, label=STEPS[step][0], color=STEPS[step][1])
    axes.plot(
        by_arm["scored"],
        rows,
        "D",
        ms=4,
        color="black",
        label="counted (mean over models)",
        clip_on=False,
    )
    axes.set_yticks(rows, [short(arm_name(*arm)) for arm in by_arm.index])
    axes.set(xlabel="questions", ylim=(len(by_arm) - 0.4, -0.6))
    axes.tick_params(axis="y", length=0)
    handles = axes.get_legend_handles_labels()[0]
    figure.legend(
        handles=[*handles[1:], handles[0]], loc="outside lower center", ncols=len(handles)
    )
    return figure
