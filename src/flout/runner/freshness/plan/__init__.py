"""What each step of a study depends on. A step is added after those upstream of it."""

import re
from collections.abc import Collection
from pathlib import Path

from flout.errors import FloutError
from flout.runner.freshness.plan import analysis, answers, questions, results, training, verdicts
from flout.runner.freshness.steps import Steps
from flout.runner.locations import TABLE5
from flout.storage.fingerprints import Fingerprints
from flout.study.design import Study

_NAMES_TABLE5 = re.compile(r"table5|results/(analysis/|typeset/)?table5\.\w+")


def plan(
    study: Study,
    scripts: Path,
    directory: Path,
    fingerprints: Fingerprints,
    targets: Collection[str] = (),
) -> Steps:
    steps = Steps(study, scripts, directory, fingerprints)
    answers.add_pins(steps)
    questions.add(steps)
    verdicts.add(steps)
    answers.add(steps)
    results.add(steps)
    try:
        training.add(steps)
    except FloutError as error:
        # A study that never asks for table 5 need not have its data.
        steps.obstacle = str(error)
    steps.shows_table5 = not steps.obstacle and (
        any(map(_NAMES_TABLE5.fullmatch, targets)) or steps.is_built("table5", TABLE5)
    )
    analysis.add(steps, steps.shows_table5)
    return steps
