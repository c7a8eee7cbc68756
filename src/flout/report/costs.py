"""Stage: what the replies behind the study cost, by model and stage."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from flout import schemas
from flout.models import usage

Used = Mapping[str, Mapping[str, Sequence[Any]]]


def costs(jobs: Iterable[tuple[str, Used]]) -> pd.DataFrame:
    """A reply that several jobs used was bought once, and counts for the first."""
    bought: dict[str, tuple[Any, ...]] = {}
    for stage, used in jobs:
        for model, replies in used.items():
            for key, values in replies.items():
                bought.setdefault(key, (model, stage, *usage.complete(values)))
    table = pd.DataFrame(list(bought.values()), columns=["model", "stage", *usage.FIELDS])
    rows = (
        {"model": model, "stage": stage, "calls": len(part)}
        # One unknown price makes the sum unknown, rather than too low.
        | {field: part[field].astype(float).sum(skipna=False) for field in schemas.USAGE}
        # Providers leave the count out where nothing was cached.
        | {"cached_tokens": part["cache_read_tokens"].astype(float).sum(min_count=1)}
        for (model, stage), part in table.groupby(["model", "stage"], sort=False)
    )
    return schemas.frame(rows, schemas.COSTS)
