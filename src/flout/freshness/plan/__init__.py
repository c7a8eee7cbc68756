"""What each step of a study depends on. A step is added after those upstream of it."""

from pathlib import Path
from typing import Any

from flout.freshness.fingerprints import Fingerprints
from flout.freshness.plan import analysis, answers, questions, results, verdicts
from flout.freshness.steps import Steps
from flout.study import Study


def plan(
    study: Study, scripts: Path, directory: Path, fingerprints: Fingerprints
) -> dict[str, dict[str, Any]]:
    steps = Steps(study, scripts, directory, fingerprints)
    answers.add_pins(steps)
    for sample in study.samples:
        questions.add(steps, sample)
        verdicts.add(steps, sample)
    answers.add(steps)
    results.add(steps)
    analysis.add(steps)
    return steps.settings
