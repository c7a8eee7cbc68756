"""A way of asking has many frames. One odd sentence must not pass for them all."""

from typing import Any

import pandas as pd
from scipy.stats import hypergeom

from flout import schemas, stats
from flout.analysis.profile.outcomes import counted, rows_of
from flout.schemas.profile import FRAMES
from flout.study import ALPHA
from flout.study.ways import Role

FEW_RIGHT = 5
"""A frame with fewer right answers to lose says nothing of the spread."""


def by_frame(outcomes: pd.DataFrame) -> pd.DataFrame:
    rows = (
        names | {"frame": frame, **row}
        for names, own in rows_of(outcomes[outcomes["role"] != Role.OTHER_ANSWER])
        for frame, row in _frames(own).to_dict("index").items()
    )
    return schemas.frame(rows, FRAMES)  # type: ignore[arg-type]


def spread(own: pd.DataFrame) -> dict[str, Any]:
    """For one row of `profile.csv`."""
    table = _frames(own)
    drops = table.loc[table["right"] >= FEW_RIGHT, "drop_pct"]
    return {
        "frames": len(table),
        "frame_low": drops.min(),
        "frame_high": drops.max(),
        "carried_by": _carrier(table),
    }


def _frames(own: pd.DataFrame) -> pd.DataFrame:
    narrow = own[["frame", "due", "original", "modified"]]
    pairs = counted(narrow[narrow["frame"].notna()])
    sums = (
        pairs[["original", "modified"]]
        .assign(n=1, right=pairs["was_right"], lost=pairs["was_right"] & ~pairs["is_right"])
        .assign(gained=~pairs["was_right"] & pairs["is_right"])
        .groupby(pairs["frame"])
        .sum()
    )
    return sums.assign(drop_pct=list(map(stats.drop_pct, sums["original"], sums["modified"])))


def _carrier(table: pd.DataFrame) -> str | None:
    """The frame that has over half of the net loss, and more losses than chance would give it."""
    net = table["original"] - table["modified"]
    if len(table) < 2 or net.sum() <= 0 or net.max() <= net.sum() / 2:
        return None
    worst = table.iloc[int(net.argmax())]
    p = hypergeom.sf(worst["lost"] - 1, table["right"].sum(), table["lost"].sum(), worst["right"])
    return str(net.idxmax()) if p * len(table) < ALPHA else None
