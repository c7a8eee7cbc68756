"""Write the verdicts on a sample's rewrites."""

import pandas as pd

from flout import schemas
from flout.config.verification import Verification
from flout.runner.job import Arm, ByArm, Output, Table
from flout.verification import by_people as people
from flout.verification.verdicts import overruled, what_is_missing, with_originals_in
from flout.verification.verdicts import verdicts as decide


def main(
    rewrites: ByArm,
    by_models: list[Table],
    by_people: dict[str, Table] | None,
    by_graph: Table | None,
    verification: Verification,
    unchecked: list[Arm],
    true_by_graph: list[Arm],
    further: list[Arm],
    verdicts: dict[Arm, Output],
    missing: Output,
) -> None:
    decided, source, message = None, "none", ""
    if by_models:
        decided, source = (
            overruled(pd.concat(by_models, ignore_index=True), by_graph),
            "model-verified",
        )
    elif by_people:
        shortfall = people.shortfall(by_people["tasks"], by_people["votes"], verification)
        decided = with_originals_in(people.verdicts(by_people["judged"], verification), shortfall)
        message = what_is_missing(shortfall, verification)
        source = "people (votes so far)" if message else "people"
    tables = decide(rewrites, decided, source, unchecked, further, true_by_graph, by_graph)
    for arm, table in tables.items():
        verdicts[arm].write(table, schemas.VERIFICATION)
    missing.write("" if verification.partial else message)
