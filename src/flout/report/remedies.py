"""What the remedies did for each model, in words. The terminal and the report say the same."""

import json
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd
from tabulate import tabulate

from flout import schemas
from flout.analysis.remedies.tables import Remedies
from flout.report.wording import Layout, interval, number, p_value
from flout.study import FEW_IMAGES, ORIGINAL
from flout.study.remedies import ALL
from flout.study.ways import TWINS

HALVES = (
    "Gains are in points of accuracy, on the half of the images that had no part in the choice. "
    "The original questions and listening are measured on all of them."
)


class Described(NamedTuple):
    """A remedy as its user needs it."""

    does: str
    calls: int = 1
    entry: str | dict[str, str] | None = None
    """What `answer.remedy` takes. A checkpoint has none."""
    checkpoint: str | None = None
    """Its folder, from the study's."""


class Advice(NamedTuple):
    model: str
    remedy: str | None
    sentences: list[str]
    """The first gives the result."""
    does: str | None
    steps: list[str]
    """How to put the remedy in place."""
    table: Layout
    rejected: list[str]


def advice(
    found: Remedies, described: Mapping[str, Described], notes: Sequence[str] = ()
) -> list[Advice]:
    """`notes` say which pairs the figures leave out."""
    return [
        _of(
            Remedies(*(table[table["model"] == model] for table in found)),
            str(model),
            described,
            notes,
        )
        for model in found.summary["model"].unique()
    ]


def _of(
    own: Remedies, model: str, described: Mapping[str, Described], notes: Sequence[str]
) -> Advice:
    ranked = own.summary.sort_values(["recommended", "gain_points"], ascending=False, kind="stable")
    rows = schemas.rows(ranked)
    rejected = [f"{one.remedy}: {one.reason}" for one in rows if not one.recommended]
    if not (best := rows[0]).recommended:
        sentences = ["None of these helps.", *notes, *_too_few(rows), *_unmeasured(own)]
        return Advice(model, None, sentences, None, [], _table(rows, own.listening), rejected)
    remedy = described[best.remedy]
    gain, *others = _effects(best, own)
    sentences = [f"Use {best.remedy}.", gain, *notes, *others]
    steps = list(_steps(model, best.remedy, remedy))
    return Advice(
        model, best.remedy, sentences, remedy.does, steps, _table(rows, own.listening), rejected
    )


def _too_few(rows: list[Any]) -> Iterator[str]:
    if max(one.images for one in rows) < FEW_IMAGES:
        yield f"But the study is too small to tell: that takes {2 * FEW_IMAGES} images."
    elif hopeful := [one for one in rows if one.gain_points > 0 and one.ci_low <= 0]:
        most = number(max(one.ci_high for one in hopeful))
        yield f"A gain of up to {most} points could have been missed; a larger sample would tell."


def _effects(best: Any, own: Remedies) -> Iterator[str]:
    yield (
        f"Over all ways of asking, accuracy goes from {number(100 * best.before)}% to "
        f"{number(100 * best.after)}%, a gain of {number(best.gain_points)} points (95% interval "
        f"{interval(best.ci_low, best.ci_high)}; {best.n:,} questions on {best.images:,} images)."
    )
    yield from _worst_ways(own.gains[(own.gains["remedy"] == best.remedy) & (own.gains["n"] > 0)])
    yield f"On the original questions it changes by {_signed(best.original_points)} points."
    for row in schemas.rows(own.listening[own.listening["remedy"] == best.remedy]):
        yield (
            f"Given the right answer ({row.perturbation}), it mends {number(row.taken_pct, 0)}% of "
            f"its {row.n:,} wrong ones, against {number(row.taken_before_pct, 0)}% before."
        )
    yield from _unmeasured(own._replace(summary=own.summary[own.summary["recommended"]]))


def _worst_ways(gains: pd.DataFrame) -> Iterator[str]:
    """A remedy that helps overall can leave a weakness as it was, or open another."""
    ways = gains[~gains["perturbation"].isin([ORIGINAL, ALL, *TWINS.values()])]
    ways = ways[ways["images"] >= min(FEW_IMAGES, ways["images"].max() / 2)]
    plain = gains[gains["perturbation"] == ORIGINAL].set_index("group")
    worst: dict[Any, str] = {}
    for side, when in (("before", "without"), ("after", "with")):
        losses = (ways["group"].map(plain[side]) - ways[side]).dropna()
        if losses.max() > 0:
            worst.setdefault(losses.idxmax(), when)
    for row, when in zip(schemas.rows(ways.loc[list(worst)]), worst.values(), strict=True):
        yield (
            f"Under {row.perturbation}, its worst way {when} the remedy, accuracy on {row.group} "
            f"questions goes from {number(100 * row.before)}% to {number(100 * row.after)}%."
        )


def _unmeasured(own: Remedies) -> Iterator[str]:
    helps = set(own.summary["help"].dropna())
    ways = own.gains.loc[own.gains["n"] > 0, "perturbation"]
    if helps and ("correction" in helps or not ways.isin(["doubt", "pushback"]).any()):
        return
    what = "Listening in a second turn" if helps else "Listening"
    has_twin = ways.isin(["correction"] if helps else TWINS.values()).any()
    why = (
        "the model gets no original question wrong, with or without the remedy"
        if has_twin
        else "the study has no helpful twin such as `correction` that the model can take"
    )
    yield f"{what} could not be measured, since {why}. So a stubborn remedy would go unseen."


def _steps(model: str, name: str, remedy: Described) -> Iterator[str]:
    if remedy.checkpoint:
        yield (
            f"With this study's directory as DIR, keep a copy, since a rerun can replace it: `cp "
            f"-r DIR/{remedy.checkpoint} tuned`. Measure it with `flout measure "
            "transformers:tuned -d DIR`, and gate it with `flout gate -d DIR --model tuned "
            "--max-drop PCT`."
        )
        yield f"Give it the `answer` settings of {model}, if that has any."
        return
    entry = json.dumps(remedy.entry, ensure_ascii=False)
    yield (
        f"To measure the model with it, run `flout measure {shlex.quote(model)} --remedy "
        f"{shlex.quote(name)} -d DIR`. It prints the name to give `flout gate --model`."
    )
    yield f"Or give the model `answer: {{remedy: {entry}}}` in a config."


def _signed(points: float) -> str:
    return f"{'+' if points > 0 else ''}{number(points)}"


def _table(rows: list[Any], listening: pd.DataFrame) -> Layout:
    def taken(row: Any) -> str:
        """Under the kind of help that suffers most."""
        if not (own := schemas.rows(listening[listening["remedy"] == row.remedy])):
            return "not measured"
        one = min(reversed(own), key=lambda one: min(0, one.taken_pct - one.taken_before_pct))
        shares = f"{number(one.taken_before_pct, 0)} to {number(one.taken_pct, 0)}"
        return f"{one.perturbation}: {shares}"

    cells = [
        {"remedy": row.remedy, "gain": _signed(row.gain_points)}
        | {"interval": interval(row.ci_low, row.ci_high), "originals": _signed(row.original_points)}
        | {"help taken %": taken(row), "calls a turn": str(row.calls)}
        | {"recommended": "yes" if row.recommended else "no"}
        for row in rows
    ]
    return Layout(HALVES, pd.DataFrame(cells), 1)


def by_way(gains: pd.DataFrame) -> Layout:
    shown = gains[gains["n"] > 0]
    cells = shown[["model", "remedy", "group"]].assign(
        way=shown["perturbation"],
        n=shown["n"].map("{:,}".format),
        **{f"{side} %": (100 * shown[side]).map(number) for side in ("before", "after")},
        gain=shown["gain_points"].map(_signed),
        interval=list(map(interval, shown["ci_low"], shown["ci_high"])),
        **{"corrected p": shown["p_holm"].map(p_value)},
    )
    return Layout(f"Accuracy without and with each remedy. {HALVES}", cells, 4)


def lines(found: list[Advice]) -> Iterator[str]:
    for one in found:
        yield f"Remedies for {one.model}. {' '.join(one.sentences)}"
        cells = one.table.cells
        align = ["left", *["right"] * (len(cells.columns) - 2), "left"]
        table = tabulate(
            cells.to_dict("records"), "keys", "plain", colalign=align, disable_numparse=True
        )
        yield from (f"  {line}" for line in table.splitlines())
        yield from (f"  Not {text}" for text in one.rejected)
        yield from [f"  {one.remedy}: {one.does}"] if one.does else []
        yield from [f"  Next: {' '.join(one.steps)}"] if one.steps else []
        yield ""
    yield HALVES
