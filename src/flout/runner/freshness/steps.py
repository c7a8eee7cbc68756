"""The settings of a study's steps, and the pieces that they are put together from."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from flout import registry
from flout.data.readers.text import read_text
from flout.errors import ConfigError, DataError, listing
from flout.runner.freshness.code import SOURCE_ROOT, code_hashes
from flout.storage.fingerprints import Fingerprints, read_json
from flout.storage.hashing import digest, folder_files
from flout.study import CONTROL, PARAPHRASE, Arm
from flout.study.design import Study

SETTINGS = "results/settings/{name}.json"


class Steps:
    def __init__(
        self, study: Study, scripts: Path, directory: Path, fingerprints: Fingerprints
    ) -> None:
        self.settings: dict[str, dict[str, Any]] = {}
        """By a step's name, such as `answer/blip`."""
        self.obstacle: str | None = None
        """Why table 5's steps are not among them, if they are not."""
        self.shows_table5 = False
        self.study, self.config = study, study.config
        self.directory, self.fingerprints, self._scripts = directory, fingerprints, scripts

    def add(
        self, name: str, *, after: Iterable[str] = (), uses: Iterable[str] = (), **values: Any
    ) -> None:
        """A step runs the script that its name begins with, and the modules that it `uses`."""
        script = self._scripts / f"{name.partition('/')[0]}.py"
        self.settings[name] = {
            **values,
            "upstream": {step: digest(self.settings[step])[:16] for step in after},
            "code": code_hashes(script, uses),
        }

    def is_built(self, name: str, output: str) -> bool:
        """Whether a step's output is there, and from the settings that it has now."""
        settings, path = self.directory / SETTINGS.format(name=name), self.directory / output
        wanted = json.loads(json.dumps(self.settings.get(name, "not planned")))
        if not path.exists() or read_json(settings) != wanted:
            return False
        return path.stat().st_mtime >= settings.stat().st_mtime

    def files(self, key: str, paths: Iterable[Path]) -> dict[str, str | None]:
        hashes = {str(path): self.fingerprints.of(path) for path in paths}
        if missing := [path for path, sha256 in hashes.items() if sha256 is None]:
            raise ConfigError(listing(f"{key}: these files are missing or unreadable", missing))
        return hashes

    def weights(self, model_id: str) -> dict[str, str | None]:
        """Their hashes, if the id names a folder."""
        folder = self.directory / model_id
        files = folder_files(folder) if folder.is_dir() else []
        return {str(path): self.fingerprints.of(path) for path in files}

    def model(self, label: str, *without: str) -> dict[str, Any]:
        config = self.config.models[label].model_dump(mode="json", exclude={"resources", *without})
        return {"name": label, "config": config}

    def backend(self, label: str) -> list[str]:
        backend = self.config.models[label].backend
        tables = (registry.BACKENDS, registry.PROVIDERS)
        return [table[backend] for table in tables if backend in table]

    def arm_labels(self, arms: Iterable[Arm]) -> list[tuple[str, str]]:
        return list(map(self.study.label, arms))

    def labels(self, names: Iterable[str]) -> list[str]:
        return [self.study.labels[name] for name in names]

    def rewriting(self, sample: str, arms: Iterable[Arm]) -> list[str]:
        """The steps that write these arms."""

        def step(arm: Arm) -> str:
            if self.config.is_recorded:
                return "recorded"
            if arm == PARAPHRASE:
                return f"paraphrase/{sample}"
            if arm.generator == CONTROL:
                return f"control/{sample}/{arm.modifier}"
            if arm.generator in self.study.file_generators:
                return f"own_rewrites/{sample}/{arm.generator}/{arm.modifier}"
            return f"rewrite/{sample}/{arm.generator}"

        return list(map(step, arms))


def template(name: str, own: Path | str | None, key: str) -> str:
    if isinstance(own, str):
        return own
    try:
        return read_text(own or SOURCE_ROOT / "flout" / "prompts" / f"{name}.jinja")
    except DataError as error:
        raise ConfigError(f"{key}: {error}") from None
