"""The study's own steps, from the sample to the drops, run in memory at one size after another.

Their replies go to the store. The workflow then runs on the last size, and finds them all there.
"""

import gc
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from flout.errors import ConfigError
from flout.models import usage
from flout.runner import in_memory, job
from flout.runner.growth.stopping import Round
from flout.storage.fingerprints import unchanged
from flout.workspace import Workspace


class Rounds:
    def __init__(
        self, steps: Sequence[Mapping[str, Any]], scripts: Path, workspace: Workspace
    ) -> None:
        """Each step has its `script` and its `settings`. The first one draws the sample."""
        self._steps, self._scripts, self._workspace = steps, scripts, workspace
        self._sampling, self._drawn = steps[0]["settings"], set[str]()
        self._files: dict[str, Any] = {}

    @property
    def sample(self) -> pd.DataFrame:
        return pd.DataFrame(self.read(self._sampling["outputs"]["sample"]))

    def watching(self, path: str) -> Callable[[int], Round]:
        def measure(size: int) -> Round:
            self.run(size)
            return Round(len(self._drawn), self.read(path), usage.cost_usd())

        return measure

    def run(self, size: int | None) -> None:
        """Without a size, on the full sample."""
        grown = None if size is None else pd.DataFrame({"size": [size]})
        self._files[self._sampling["inputs"]["growth"]] = grown
        self._run(self._steps[0])
        if not self._drawn <= (drawn := set(self.sample["question_id"])):
            raise ConfigError(
                f"sample.until_pct: the sampler '{self._sampling['sampler']}' drops questions "
                "as its sample grows, so their replies would be wasted. Choose another."
            )
        self._drawn = drawn
        for step in self._steps[1:]:
            self._run(step)

    def _run(self, step: Mapping[str, Any]) -> None:
        settings = step["settings"]
        with unchanged(settings.get("files") or {}):
            script = self._scripts / step["script"]
            written = in_memory.run(script, settings, self._workspace, self.read)[1]
        self._files |= {path: content for path, (content, _) in written.items()}
        if "usage" in settings["outputs"]:
            gc.collect()  # A judge's own model has to leave the GPU before the next one comes.

    def read(self, path: str) -> Any:
        if path not in self._files:
            self._files[path] = job.read(Path(path))
        return self._files[path]
