"""Say how far the verifiers can be trusted."""

import pandas as pd

from flout import schemas
from flout.config.verification import Verification
from flout.runner.job import Output, Table
from flout.verification.reliability import reliability


def main(
    by_models: list[Table],
    by_graph: Table | None,
    votes: Table | None,
    verification: Verification,
    figures: Output,
    table: Output,
) -> None:
    findings = pd.concat(by_models, ignore_index=True) if by_models else None
    found = reliability(findings, votes, verification, by_graph)
    figures.write(found, schemas.VERIFIERS)
    table.write(found)
