"""The tables that give a figure or a curve for each model, as text."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from flout.report.wording import Layout, arms, interval, intervals, number, p_value

Overview = Mapping[str, pd.DataFrame | None]
"""`headline`, `versus`, `dose` and `needed`. One that the study does not have is None."""


def layouts(overview: Overview) -> dict[str, Layout]:
    makers = {"headline": _headline, "versus": _versus, "dose": _dose, "needed": _needed}
    return {name: makers[name](table) for name, table in overview.items() if table is not None}


def _headline(rows: pd.DataFrame) -> Layout:
    rows = rows[rows["n"] > 0]
    columns: dict[str, Any] = {
        "questions": rows["n"].map(str),
        "drop %": rows["drop_pct"].map(number),
        "95% interval": intervals(rows),
        "p (Holm)": rows["p_holm"].map(p_value),
        "answer changed %": rows["changed_pct"].map(number),
    }
    caption = "Each model's drop over all modifiers. A question counts once."
    return Layout(caption, rows[["group", "model", "finding"]].assign(**columns), 3)


def _versus(rows: pd.DataFrame) -> Layout:
    """Each two models once, with the larger drop first."""
    rows = rows[rows["n"] > 0].sort_values("difference_pct", ascending=False, kind="stable")
    both = [repr(sorted(names)) for names in zip(rows["model"], rows["other"], strict=True)]
    rows = rows[~rows.assign(both=both).duplicated(["group", "both"])].sort_index()
    columns: dict[str, Any] = {
        "questions": rows["n"].map(str),
        "difference": rows["difference_pct"].map(number),
        "95% interval": intervals(rows),
        "p (Holm)": rows["p_holm"].map(p_value),
    }
    caption = "The model's drop less the other's, in points, on the questions that both have."
    return Layout(caption, rows[["group", "model", "other"]].assign(**columns), 3)


def _dose(rows: pd.DataFrame) -> Layout:
    curves = rows.pivot(index="model", columns="dose", values="accuracy")
    tests = rows.drop_duplicates("model")
    columns: dict[str, Any] = {
        "questions": tests["n"].map(str),
        **{str(dose): (100 * tests["model"].map(curves[dose])).map(number) for dose in curves},
        "slope": (100 * tests["slope"]).map(number),
        "95% interval": list(map(interval, 100 * tests["slope_low"], 100 * tests["slope_high"])),
        "p (Holm)": tests["p_holm"].map(p_value),
        "filler's slope": (100 * tests["filler_slope"]).map(number),
    }
    caption = (
        "Accuracy (%) on the same questions with 0 to 5 true modifiers. The slope is its change "
        "for each further one, in points."
    )
    return Layout(caption, tests[["model"]].assign(**columns), 1)


def _needed(rows: pd.DataFrame) -> Layout:
    columns: dict[str, Any] = {
        "pairs": rows["n"].map(str),
        "both right %": rows["both_right_pct"].map(number),
        "95% interval": intervals(rows),
        "same answer %": rows["same_answer_pct"].map(number),
    }
    caption = (
        "Pairs of questions in which the modifier decides the answer. A model that skips detail "
        "gives both the same answer, and guessing gets both right in 25%."
    )
    return Layout(caption, rows[["model"]].assign(**columns), 1)


def shifts(cells: pd.DataFrame) -> Layout:
    """What accuracy can hide, for closed cells of any kind."""
    cells = cells[(cells["group"] == "closed") & (cells["n"] > 0)]
    names = ("original_yes_pct", "modified_yes_pct", "margin_drop", "margin_low", "margin_high")
    before, after, drop, low, high = (cells.reindex(columns=names)[name] for name in names)
    columns: dict[str, Any] = {
        "arm": arms(cells),
        "yes before %": before.map(number),
        "yes after %": after.map(number),
        "drop in margin": [number(one, 2) for one in drop],
        "95% interval": [interval(*ends, decimals=2) for ends in zip(low, high, strict=True)],
    }
    caption = (
        "How often a model says yes, and the drop in its margin: the log-odds of the right answer "
        "against the others. Only models that give probabilities have a margin."
    )
    return Layout(caption, cells[["model"]].assign(**columns), 2)
