"""The page's own tables: cells that lead to their flips, and where questions were lost."""

from collections import Counter
from typing import Any
from urllib.parse import quote, urlencode

import pandas as pd

from flout import schemas
from flout.report import terms
from flout.report.layouts import arms
from flout.report.wording import interval, number
from flout.study import ALPHA, PEOPLE

STEPS = ("sampled", "rewritten", "well_formed", "verified")


def flips_link(**filters: str) -> str:
    return f"#gallery?{urlencode(filters, quote_via=quote)}"


def grid(cells: pd.DataFrame, group: str) -> dict[str, Any] | None:
    """A row for each arm, and a column for each model. None if no cell has a pair."""
    cells = cells[cells["group"] == group]
    cells = cells.assign(arm=arms(cells))
    if not cells["n"].any():
        return None
    found = {(one.arm, one.model): _cell(one) for one in schemas.rows(cells)}
    models, used = list(cells["model"].unique()), cells.groupby("arm", sort=False)["n"].any()
    rows = {arm: [found.get((arm, model)) for model in models] for arm in used.index[used]}
    return {"models": models, "rows": rows}


def _cell(row: Any) -> dict[str, Any] | None:
    if not row.n:
        return None
    flips = 0 if pd.isna(row.lost) else int(row.lost + row.gained)
    has_pairs = flips and row.model != PEOPLE
    return {
        "drop": number(row.drop_pct),
        "interval": interval(row.ci_low, row.ci_high),
        "changed": number(row.changed_pct, 0),
        "sign": ("drop" if row.drop_pct > 0 else "gain") if row.p_holm < ALPHA else "",
        "pairs": row.n,
        "flips": flips,
        "link": flips_link(model=row.model, arm=row.arm, group=row.group) if has_pairs else "",
    }


def funnel(attrition: pd.DataFrame) -> list[dict[str, Any]]:
    """A row for each arm. Up to the replies, all models have the same questions."""
    rows = []
    for arm, own in attrition.assign(arm=arms(attrition)).groupby("arm", sort=False):
        totals = own.groupby("model")[[*STEPS, "scored"]].sum(min_count=1)
        worst = totals["scored"].idxmin()
        reasons = Counter[str]()
        for text in own.loc[own["model"] == worst, "reasons"]:
            reasons.update(
                {code: int(n) for code, n in (one.split(": ") for one in text.split("; ") if one)}
            )
        counts = [totals[step].iloc[0] for step in STEPS]
        scored = sorted({int(totals["scored"].min()), int(totals["scored"].max())})
        rows.append(
            {
                "arm": arm,
                "counts": ["\u2013" if pd.isna(one) else f"{int(one):,}" for one in counts],
                "scored": " to ".join(f"{one:,}" for one in scored),
                "share": 100 * scored[0] / max(1, counts[0]),
                "reasons": [f"{n:,}: {terms.reason(code)}" for code, n in reasons.most_common()],
            }
        )
    return rows
