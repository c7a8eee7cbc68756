"""Write the verdicts on a sample's rewrites."""

import pandas as pd

from flout import schemas
from flout.config.verification import Verification
from flout.runner.job import Arm, ByArm, Output, Table
from flout.verification import by_people as people
from flout.verification.verdicts import verdicts as decide
from flout.verification.verdicts import what_is_missing, with_originals_in


def main(
    rewrites: ByArm,
    by_models: list[Table],
    by_people: dict[str, Table] | None,
    verification: Verification,
    unchecked: list[Arm],
    further: list[Arm],
    verdicts: dict[Arm, Output],
    missing: Output,
) -> None:
    decided, source, message = None, "none", ""
    if by_models:
        decided, source = pd.concat(by_models, ignore_index=True), "model-verified"
    elif by_people:
        shortfall = people.shortfall(by_people["tasks"], by_people["votes"], verification)
        decided = with_originals_in(people.verdicts(by_people["judged"], verification), shortfall)
        message = what_is_missing(shortfall, verification)
        source = "people (votes so far)" if message else "people"
    for arm, table in decide(rewrites, decided, source, unchecked, further).items():
        verdicts[arm].write(table, schemas.VERIFICATION)
    missing.write("" if verification.partial else message)
