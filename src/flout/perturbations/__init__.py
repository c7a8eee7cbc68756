"""Stage: reword each question, by a generator, by a rule or from a user's file."""

import logging
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The Snakefile imports the perturbations, and has to start without pandas.
    import pandas as pd

log = logging.getLogger(__name__)


def announce(arm: str, rewrites: "pd.DataFrame") -> None:
    good, written = (rewrites["status"] == "ok").sum(), rewrites["modified_question"].notna().sum()
    log.info(
        "%s: of %d questions, %d have a well-formed rewrite and %d one that fails the checks.",
        *(arm, len(rewrites), good, written - good),
    )
