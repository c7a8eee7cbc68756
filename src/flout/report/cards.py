"""Each model's diagnosis with the caveats that stand beside it, for the terminal and the report."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import pandas as pd
from tabulate import tabulate

from flout.analysis.profile.tables import Profile
from flout.report.caveats import Caveat
from flout.report.diagnosis import Diagnosis, Sampled, diagnoses, differences
from flout.report.wording import interval, number

MOST_DIFFERENCES = 4
FINDINGS = {"drop": "drop", "gain": "gain", "none": "no effect", "undecided": "undecided"}


class Card(NamedTuple):
    diagnosis: Diagnosis
    caveats: list[Caveat]


def cards(
    profile: Profile, caveats: Sequence[Caveat], sample: Sampled, effect_pct: float
) -> tuple[list[Card], list[Caveat]]:
    """A card for each model, the weakest first, and the caveats that are on none."""
    found = [
        Card(own, [one for one in caveats if one.model == own.model and not one.is_detail])
        for own in diagnoses(profile, sample, effect_pct)
    ]
    return found, [one for one in caveats if not any(one in card.caveats for card in found)]


def lines(
    found: Sequence[Card], rest: Sequence[Caveat], profile: Profile, cells: pd.DataFrame
) -> Iterator[str]:
    """What a run ends with. A terminal wraps each line by itself."""
    for own, caveats in found:
        yield f"{own.model}: {own.label.lower()}. {own.sentences[0]}"
        yield from (f"  {line}" for line in _table(own.rows).splitlines())
        yield from [f"  {' '.join(own.sentences[1:])}"] if own.sentences[1:] else []
        yield from (f"  {one.labelled}" for one in caveats)
        yield f"  Next: {own.advice}"
        yield ""
    yield from islice(differences(profile), MOST_DIFFERENCES)
    yield from (one.labelled for one in rest if not one.is_detail)
    for judge in cells.loc[cells["n"] > 0, "judge"].dropna()[:1]:
        yield f"The judge of open answers: {judge}."


def _table(rows: Sequence[Any]) -> str:
    """A line for each way of asking, from the group in which it does worst."""
    worst: dict[str, Any] = {}
    for row in (one for one in rows if one.n):
        worst.setdefault(row.perturbation, row)
    cells = [
        [
            *(row.perturbation, f"{row.n:,} {row.group}"),
            f"{number(100 * row.original, 0)} to {number(100 * row.modified, 0)}",
            *(number(row.drop_pct), interval(row.ci_low, row.ci_high, 0)),
            *(number(row.given_up_pct, 0), FINDINGS[row.finding]),
        ]
        for row in worst.values()
    ]
    headers = ["way", "questions", "accuracy %", "drop %", "interval", "given up %", "finding"]
    align = ["left", *["right"] * 5, "left"]
    return tabulate(cells, headers, "plain", colalign=align, disable_numparse=True) if cells else ""
