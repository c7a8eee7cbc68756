"""The settings files, as the Snakefile uses them.

Reading the Snakefile must not touch `results/`, or a dry run with another config would disturb a
finished or running study. So the wanted settings go to a scratch file named by their hash, and
a rule copies that into `results/settings/`. The scratch file's date tells Snakemake whether to.
"""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from flout.errors import ConfigError, suggest
from flout.freshness.fingerprints import Fingerprints, read_json, write_json
from flout.freshness.plan import plan
from flout.freshness.steps import SETTINGS
from flout.hashing import digest
from flout.study import Study

SCRATCH = Path(".snakemake/flout")
FINGERPRINTS = SCRATCH / "fingerprints.json"
SHOWN_CHANGES = 5


class Settings:
    def __init__(self, study: Study, scripts: Path, directory: Path) -> None:
        fingerprints = Fingerprints(directory / FINGERPRINTS)
        steps = plan(study, scripts, directory, fingerprints)
        fingerprints.save()
        self._study, self._directory = study, directory
        self._wanted: dict[str, dict[str, Any]] = json.loads(json.dumps(steps))
        self._current = {name: read_json(directory / SETTINGS.format(name=name)) for name in steps}
        self._scratch = {name: self._offer(name) for name in steps}

    def of(self, pattern: str) -> Callable[[Any], str]:
        """An input function that gives a step's settings file, such as `answer/{model}`."""

        def path(wildcards: Any) -> str:
            self._study.check(dict(wildcards.items()))
            return SETTINGS.format(name=pattern.format_map(wildcards))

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


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    changed = []
    for key in {**old, **new}:
        before, after = old.get(key), new.get(key)
        if isinstance(before, Mapping) and isinstance(after, Mapping):
            changed += [f"{key}.{inner}" for inner in _differences(before, after)]
        elif before != after:
            changed.append(key)
    return changed
