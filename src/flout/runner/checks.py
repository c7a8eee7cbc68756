"""The checks for new weights that a command adds to its run.

A command imports this before it starts Snakemake, so the config's classes are not loaded yet.
"""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from flout.errors import FloutError
from flout.storage.fingerprints import read_json
from flout.study import path_safe
from flout.workspace import VOUCHED_VARIABLE

if TYPE_CHECKING:
    from flout.runner.plan import Plan

VARIABLE = "FLOUT_CHECK"


def environment(models: Iterable[str] | None = None, vouched: Iterable[str] = ()) -> dict[str, str]:
    """In which a run checks these models, or else all, even if it has nothing to ask them.

    No job checks those that the command has `vouched` for.
    """
    return {
        VARIABLE: json.dumps(None if models is None else list(models)),
        VOUCHED_VARIABLE: json.dumps(list(vouched)),
    }


def wanted(plan: "Plan") -> dict[str, str]:
    """For each model that the command wants checked, the file that its check writes."""
    from flout.config.replayed import bundle_of
    from flout.config.weights import hides_its_weights

    names, config = json.loads(os.getenv(VARIABLE, "[]")), plan.study.config
    if bundle_of(config):
        return {}
    return {
        label: f"results/checks/{path_safe(label)}.json"
        for label in [*plan.study.pinned.values(), *config.judge_models]
        if (names is None or label in names) and hides_its_weights(config.models[label])
    }


def behind(plan: "Plan", targets: Iterable[str], checks: Mapping[str, str]) -> list[str]:
    """Those of the checks whose model has a part in the targets."""
    asked = set[str]()
    for target in targets:
        with suppress(FloutError):  # Not every file is a step's. Snakemake deals with the others.
            asked |= {label for step in plan.upstream(target) for label in step.models.values()}
    has_replies = plan.workspace.replies.is_dir()
    return [
        path
        for label, path in checks.items()
        if label in asked and (has_replies or is_behind_tables(plan, label))
    ]


def is_behind_tables(plan: "Plan", label: str) -> bool:
    """Whether a step that will not run again has used replies of this model."""
    directory = plan.workspace.directory
    for file in directory.glob("results/usage/**/*.json"):
        if (read_json(file) or {}).get("replies", {}).get(label):
            with suppress(FloutError):  # An earlier config may have left it.
                if plan.is_built(file.relative_to(directory).as_posix()):
                    return True
    return False
