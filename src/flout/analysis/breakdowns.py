"""The drop within parts of the data. An empty model or arm stands for all of them together."""

from collections.abc import Iterator

import pandas as pd

from flout import schemas
from flout.analysis.paired import POOLED, counted, pooled
from flout.analysis.pairs import chosen
from flout.schemas.analysis import BREAKDOWNS
from flout.study import CELL_SUBSET, CONTROL

ARM = ["generator", "modifier"]
LENGTHS = {0: "0", 1: "1", 3: "2-3", 6: "4-6", 10_000: "7 or more"}
SCOPES = {
    "true_answer": [ARM, ["model", *ARM]],
    "words_added": [[], ARM, ["model", *ARM]],
    "question_type": [[], ["model"]],
}


def breakdowns(pairs: pd.DataFrame) -> pd.DataFrame:
    rows = (
        {"model": "", "generator": "", "modifier": "", "by": by, **scope}
        | pooled(part, scope["group"])
        for by, table, keys in _splits(pairs)
        for values, part in table.filter(["group", *keys, "value", *POOLED])
        .sort_values(["group", "value"], kind="stable")
        .groupby(["group", *keys, "value"], observed=True, sort=False)
        for scope in [dict(zip(["group", *keys, "value"], map(str, values), strict=True))]
    )
    return schemas.frame(rows, BREAKDOWNS)


def _splits(pairs: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame, list[str]]]:
    cells = counted(pairs)
    lengths = pd.cut(cells["words_added"], [-1, *LENGTHS], labels=list(LENGTHS.values()))
    cells = cells.assign(words_added=lengths)
    for by, scopes in SCOPES.items():
        for keys in scopes:
            yield by, cells.assign(value=cells[by]), keys
    pairs = pairs[pairs["generator"] != CONTROL]
    yield "subset", cells.assign(value=CELL_SUBSET), ARM
    yield "subset", pairs.assign(value="all", weight=1), ARM
    for subset in ("well_formed", "verified", "common", "read"):
        yield "subset", chosen(pairs, subset, pairs[subset]).assign(value=subset), ARM
