"""Table 4: the drop under each family of modifiers, and whether it exceeds that under the rest."""

import pandas as pd

from flout import schemas
from flout.analysis.paired import POOLED, counted, pooled
from flout.analysis.regression import Estimate, drops, effect
from flout.schemas.analysis import FAMILIES
from flout.stats.multiplicity import holm
from flout.study import GROUPINGS, GROUPS

ADJUSTED_FOR = ("generator", "true_answer", "model")


def families(pairs: pd.DataFrame, clusters: pd.DataFrame, maxims: pd.DataFrame) -> pd.DataFrame:
    """One-sided: beside one harmful family, every other would differ from the rest too."""
    names = clusters.set_index("added_text")["name"]
    untested = clusters.dropna(subset="reason").set_index("name")["reason"].to_dict()
    pairs = counted(pairs).merge(maxims, how="left")
    pairs["cluster"] = pairs["added_text"].map(names)
    sources = {"category": "the generator", "maxim": next(iter(maxims["labelled_by"]), None)}
    rows = []
    for group in GROUPS:
        part = pairs[pairs["group"] == group].filter([*POOLED, *ADJUSTED_FOR, *GROUPINGS])
        outcome = drops(part)
        for by in GROUPINGS:
            for name in part[by].value_counts().index:
                focus = part[by] == name
                if by == "cluster" and name in untested:
                    found = Estimate(reason=untested[name])
                else:
                    found = effect(part, outcome, focus, ADJUSTED_FOR, one_sided=True)
                drop = pooled(part[focus], group)
                reason = "; ".join(filter(None, [found.reason, drop["reason"]])) or None
                naming = {"group": group, "by": by, "name": name, "labelled_by": sources.get(by)}
                rows.append(drop | found._asdict() | naming | {"reason": reason})
    table = schemas.frame(rows, FAMILIES)
    return table.assign(p_holm=table.groupby("group")["p"].transform(holm))
