"""The import paths of earlier releases, which keep working. Nothing in flout uses them."""

import re
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

MOVED = {
    "agreement": "scoring.agreement",
    "annotate.desk": "annotate.assignment",
    "answers": "formats",
    "atomic": "storage.atomic",
    "attrition": "analysis.attrition",
    "caveats": "report.caveats",
    "cells": "analysis.cells",
    "cli.money": "cli.cost",
    "comparison": "stats.comparison",
    "costs": "report.costs",
    "datasets": "data.datasets",
    "downloads": "data.downloads",
    "estimate": "runner.estimate",
    "estimate.outlook": "runner.estimate.summary",
    "estimate.rehearsal": "released.rehearsal",
    "freshness": "released.steps:package",
    "freshness.code": "runner.code",
    "freshness.fingerprints": "storage.fingerprints",
    "freshness.plan": "released.steps:whole_plan",
    "freshness.plan.analysis": "released.steps:analysis",
    "freshness.plan.answers": "released.steps:answers",
    "freshness.plan.questions": "released.steps:questions",
    "freshness.plan.results": "released.steps:results",
    "freshness.plan.training": "released.steps:training",
    "freshness.plan.verdicts": "released.steps:verdicts",
    "freshness.settings": "released.steps",
    "freshness.steps": "released.steps",
    "hashing": "storage.hashing",
    "hub": "models.hub",
    "images": "data.images",
    "job": "released.job",
    "journal": "storage.journal",
    "judges": "scoring.judges",
    "language": "perturbations.language",
    "launch": "released.steps:launch",
    "locations": "runner.locations",
    "metrics": "scoring.metrics",
    "models.backends.hosted.ways": "models.backends.hosted.transport",
    "models.orders": "models.batch_ledger",
    "multiplicity": "stats.multiplicity",
    "pairs": "analysis.pairs",
    "predictions": "answering.predictions",
    "readers": "data.readers",
    "recordings": "answering.recordings",
    "report.doubts": "report.sample_warnings",
    "robustness": "analysis.robustness",
    "samplers": "data.samplers",
    "samplers.separation": "data.separation",
    "scheduling": "runner.scheduling",
    "selection": "data.selection",
    "sentences": "models.sentences",
    "significance": "analysis.significance",
    "summary": "report.summary",
    "supplied": "data.supplied",
    "tables": "report.tables",
    "usage": "models.usage",
    "votes": "verification.votes",
    "warm": "runner.warm",
}
"""Both names are under `flout`. A package's modules move with it, unless they have a line too.
`module:name` is a namespace that stands for a module."""


def present_name(name: str) -> str | None:
    """Where a released module is now, if it has moved."""
    parts = name.split(".")
    for length in range(len(parts), 1, -1):
        if parts[0] == "flout" and (moved := MOVED.get(".".join(parts[1:length]))):
            return ".".join(["flout", moved, *parts[length:]])
    return None


class _Aliases(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        present = present_name(name)
        if present and re.fullmatch(r"[\w.]+(:\w+)?", present) and find_spec(present.split(":")[0]):
            return ModuleSpec(name, self, origin=present, is_package=True)
        return None

    def exec_module(self, module: ModuleType) -> None:
        place, _, namespace = str(present_name(module.__name__)).partition(":")
        if namespace:
            names = vars(getattr(import_module(place), namespace))
            vars(module).update({key: one for key, one in names.items() if key[:2] != "__"})
        else:
            # The very same module, so that patching it under its old name still has an effect.
            sys.modules[module.__name__] = import_module(place)


sys.meta_path.insert(0, _Aliases())
