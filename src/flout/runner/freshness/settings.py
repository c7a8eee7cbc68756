"""The settings files, as the Snakefile uses them.

Reading the Snakefile must not touch `results/`, or a dry run with another config would disturb a
finished or running study. So the wanted settings go to a scratch file named by their hash, and
a rule copies that into `results/settings/`. The scratch file's date tells Snakemake whether to.
"""

import json
import os
import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from flout.config.schema import Config
from flout.errors import ConfigError, suggest
from flout.runner.freshness.plan import plan
from flout.runner.freshness.steps import SETTINGS, Steps
from flout.runner.locations import WORKFLOW
from flout.storage.fingerprints import FINGERPRINTS, SCRATCH, Fingerprints, read_json, write_json
from flout.storage.hashing import digest
from flout.study.design import Study

SHOWN_CHANGES = 5


class Settings:
    def __init__(self, study: Study, directory: Path) -> None:
        """With no steps, as a cluster's job needs it: its settings are on disk already."""
        self._study, self._directory = study, directory
        self._obstacle: str | None = None
        self.shows_table5 = False
        self._wanted: dict[str, dict[str, Any]] = {}
        self._current: dict[str, dict[str, Any] | None] = {}
        self._scratch: dict[str, str] = {}

    def plan(self, scripts: Path, targets: Collection[str] = ()) -> None:
        fingerprints = Fingerprints(self._directory / FINGERPRINTS)
        steps = plan(self._study, scripts, self._directory, fingerprints, targets)
        fingerprints.save()
        self._obstacle, self.shows_table5 = steps.obstacle, steps.shows_table5
        self._wanted = json.loads(json.dumps(steps.settings))
        for name in self._wanted:
            self._current[name] = read_json(self._directory / SETTINGS.format(name=name))
            self._scratch[name] = self._offer(name)

    def of(self, pattern: str) -> Callable[[Any], str]:
        """An input function that gives a step's settings file, such as `answer/{model}`."""

        def path(wildcards: Any) -> str:
            name = pattern.format_map(wildcards)
            if self._obstacle and name not in self._wanted and re.search(r"train|table5|\+", name):
                raise ConfigError(f"This study cannot have a table 5. {self._obstacle}")
            self._study.check(dict(wildcards.items()))
            return SETTINGS.format(name=name)

        return path

    def wanted(self, wildcards: Any) -> str:
        if wildcards.name not in self._scratch:
            hint = suggest(wildcards.name, self._scratch)
            raise ConfigError(f"This study has no step '{wildcards.name}'. {hint}")
        return self._scratch[wildcards.name]

    def changes(self, wildcards: Any) -> str:
        """What differs from the last run, for the dry run to show."""
        current, wanted = self._current[wildcards.name], self._wanted[wildcards.name]
        changed = _differences(current, wanted) if current else ["new"]
        more = f" and {len(changed) - SHOWN_CHANGES} more" if len(changed) > SHOWN_CHANGES else ""
        return ", ".join(changed[:SHOWN_CHANGES]) + more

    def _offer(self, name: str) -> str:
        wanted = self._wanted[name]
        relative = SCRATCH / f"{digest(name, wanted)[:24]}.json"
        scratch = self._directory / relative
        if read_json(scratch) != wanted:
            write_json(wanted, scratch)
        if self._current[name] == wanted:
            os.utime(scratch, (1, 1))
        else:
            scratch.touch()
        return str(relative)


def planned_here(config: Config) -> Steps:
    """For a command that runs outside the workflow, in the study's directory."""
    return plan(Study.of(config), WORKFLOW / "scripts", Path.cwd(), Fingerprints(FINGERPRINTS))


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    changed = []
    for key in {**old, **new}:
        before, after = old.get(key), new.get(key)
        if isinstance(before, Mapping) and isinstance(after, Mapping):
            changed += [f"{key}.{inner}" for inner in _differences(before, after)]
        elif before != after:
            changed.append(key)
    return changed
