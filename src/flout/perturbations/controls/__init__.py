"""Control arms. One module per control, each with `write(sample, arms, seed)`.

`arms` holds the rewrites of every generator and modifier.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from flout import schemas
from flout.data.supplied.recorded import ArmLabel

Arms = Mapping[ArmLabel, pd.DataFrame]


def well_formed(arms: Arms) -> dict[str, list[tuple[ArmLabel, Any]]]:
    """For each question id, its well-formed rewrites with their arms."""
    found = defaultdict(list)
    for arm, rewrites in arms.items():
        for row in schemas.rows(rewrites[rewrites["status"] == "ok"]):
            found[row.question_id].append((arm, row))
    return found


def table(sample: pd.DataFrame, rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """A row for each sampled question, in order. An empty one has nothing to match."""
    return schemas.frame(
        (
            {"question_id": key, "status": "ok" if row else "no_target", "attempts": 0, **row}
            for key, row in zip(sample["question_id"], rows, strict=True)
        ),
        schemas.PERTURBATIONS,
    )
