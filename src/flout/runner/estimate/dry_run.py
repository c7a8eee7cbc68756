"""The study's steps, run in memory. What no stored reply decides yet gets a placeholder."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from flout import registry, schemas
from flout.models.pinning import FETCHING
from flout.runner import in_memory, job
from flout.runner.declarations import leaves
from flout.runner.estimate import placeholders
from flout.runner.estimate.count import Count
from flout.runner.plan import Plan, Step
from flout.storage.fingerprints import read_json


class DryRun:
    def __init__(self, plan: Plan) -> None:
        self.count, self._plan = Count(), plan
        self.files: dict[str, Any] = {}
        self.missing_votes = 0
        self._done: set[str] = set()
        self._guessed: set[str] = set()
        """The steps whose outputs hold a placeholder, or were made from one."""

    def run(self, paths: Iterable[str]) -> None:
        """Every step that the paths take. No model is fetched or asked, and no file is written."""
        token = FETCHING.set(False)
        try:
            with registry.plugin_errors():
                for step in self._plan.upstream(list(paths)):
                    if step.name not in self._done:
                        self._done.add(step.name)
                        self._run(step)
        finally:
            FETCHING.reset(token)

    def _run(self, step: Step) -> None:
        is_slow = step.rule.name in (
            "dataset",
            "modifiable",
            "scenes",
            "grow",
        ) or step.name.startswith("pin_")
        paths = list(leaves(step.outputs))
        if is_slow and (all(map(self._plan.is_built, paths)) or self._keeps_its_weights(step)):
            self.files |= {one: job.read(self._plan.workspace.directory / one) for one in paths}
            return
        if step.rule.name == "grow":  # Only replies can tell where it stops, so count the most.
            self.files[step.outputs["tables"][0]] = None
            self._guessed.add(step.name)
            return
        is_exact = not any(earlier.name in self._guessed for earlier in step.needs)
        has_retries = all(ask.has_retries for ask in step.rule.asks)
        for remedy, settings in _one_remedy_at_a_time(step):
            with self.count.stage(
                step.kind, is_exact=is_exact, has_retries=has_retries, remedy=remedy
            ):
                arguments, written = in_memory.run(
                    step.rule.script, settings, self._plan.workspace, self.files.__getitem__
                )
            if self.count.unknown_images or not is_exact:
                self._guessed.add(step.name)
            for path, (content, schema) in written.items():
                self.files[path] = self._filled(step, path, content, schema, arguments)

    def _keeps_its_weights(self, step: Step) -> bool:
        """After an upgrade a local model is pinned again, to the commit that it had."""
        if step.rule.name != "pin_model" or step.settings["model"]["backend"] != "transformers":
            return False
        earlier = read_json(step.record) or {}
        is_there = (self._plan.workspace.directory / step.outputs["pin"]).exists()
        return is_there and all(
            earlier.get(key) == step.settings[key] for key in ("model", "files")
        )

    def _filled(
        self, step: Step, path: str, content: Any, schema: Any, arguments: dict[str, Any]
    ) -> pd.DataFrame | Any:
        verification = self._plan.study.config.verification
        if schema is schemas.PERTURBATIONS:
            inputs = [self.files[one] for one in leaves(step.inputs)]
            unknown = self.count.unknown_images
            return placeholders.with_rewrites(content, arguments["sample"], inputs, unknown, path)
        if schema is schemas.VOTES and verification.asks_people:
            content, self.missing_votes = placeholders.with_votes(
                content, arguments["tasks"], verification
            )
            self._guessed.update([step.name] if self.missing_votes else [])
        return content


def _one_remedy_at_a_time(step: Step) -> list[tuple[str | None, dict[str, Any]]]:
    """The step's settings; for a model's trials once for each remedy, so that each gets a price."""
    if step.rule.name != "answer_trials":
        return [(None, step.settings)]
    return [(one["name"], step.settings | {"remedies": [one]}) for one in step.settings["remedies"]]
