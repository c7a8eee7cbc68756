"""`flout.freshness`: a study's settings by step, now read off the rules."""

import json
import re
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from flout.config.schema import Config
from flout.errors import ConfigError, FloutError, suggest
from flout.runner import code, freshness
from flout.runner import launch as present_launch
from flout.runner.declarations import Files, model_settings
from flout.runner.declarations import template as template
from flout.runner.freshness import SHOWN_CHANGES as SHOWN_CHANGES
from flout.runner.locations import IMAGE_HASHES, SETTINGS, TABLE5, WORKFLOW
from flout.runner.plan import Step, backend_parts
from flout.storage.fingerprints import FINGERPRINTS, Fingerprints, read_json
from flout.storage.fingerprints import SCRATCH as SCRATCH
from flout.storage.hashing import digest
from flout.study import Arm
from flout.study.design import Study


class Steps:
    def __init__(
        self, study: Study, scripts: Path, directory: Path, fingerprints: Fingerprints
    ) -> None:
        self.settings: dict[str, dict[str, Any]] = {}
        self.obstacle: str | None = None
        self.shows_table5 = False
        self.study, self.config = study, study.config
        self.directory, self.fingerprints, self._scripts = directory, fingerprints, scripts
        found = present_launch.planned(study.config, directory)
        self.plan, self.names = found.plan, found.names

    @cached_property
    def declared(self) -> dict[str, Step]:
        steps = self.plan.upstream(self.names["EVERYTHING"])
        try:
            steps += [step for step in self.plan.upstream(TABLE5) if step.settings]
        except FloutError as error:
            self.obstacle = self.study.training.obstacle or str(error)
        return {step.name: step for step in steps}

    def take(self, *patterns: str) -> list[str]:
        """Add the declared steps whose names begin with one of these, and give their names."""
        wanted = re.compile(f"(?:{'|'.join(patterns)})(?:/|$)")
        names = list(filter(wanted.match, self.declared))
        self.settings |= {name: self.declared[name].settings for name in names}
        return names

    def add(
        self, name: str, *, after: Iterable[str] = (), uses: Iterable[str] = (), **values: Any
    ) -> None:
        self.settings[name] = {
            **values,
            "upstream": {step: digest(self.settings[step])[:16] for step in after},
            "code": code.code_hashes(self._scripts / f"{name.partition('/')[0]}.py", uses),
        }

    def is_built(self, name: str, output: str) -> bool:
        wanted = json.loads(json.dumps(self.settings.get(name, "not planned")))
        recorded = read_json(self.directory / SETTINGS.format(name=name))
        return (self.directory / output).exists() and recorded == wanted

    def files(self, key: str, paths: Iterable[Path]) -> dict[str, str | None]:
        return self.plan.hashes(Files(key, paths))

    def weights(self, model_id: str) -> dict[str, str | None]:
        return self.plan.hashes(self.plan.weights(model_id))

    def model(self, label: str, *without: str) -> dict[str, Any]:
        return model_settings(label, self.config.models[label], *without)

    def backend(self, label: str) -> list[str]:
        return [parts[name] for parts, name in backend_parts(self.study, label) if name in parts]

    def arm_labels(self, arms: Iterable[Arm]) -> list[tuple[str, str]]:
        return list(map(self.study.label, arms))

    def labels(self, names: Iterable[str]) -> list[str]:
        return [self.study.labels[name] for name in names]

    def rewriting(self, sample: str, arms: Iterable[Arm]) -> list[str]:
        paths = (self.names["REWRITE"].format(sample=sample, **arm._asdict()) for arm in arms)
        return [self.plan.producer(path).name for path in paths]


def plan(
    study: Study,
    scripts: Path,
    directory: Path,
    fingerprints: Fingerprints,
    targets: Collection[str] = (),
) -> Steps:
    steps = Steps(study, scripts, directory, fingerprints)
    steps.take(".*")
    steps.shows_table5 = not steps.obstacle and (TABLE5 in targets or steps.plan.is_built(TABLE5))
    return steps


def planned_here(config: Config) -> Steps:
    return plan(Study.of(config), WORKFLOW / "scripts", Path.cwd(), Fingerprints(FINGERPRINTS))


class Settings:
    def __init__(self, study: Study, directory: Path) -> None:
        self._study, self._directory, self.shows_table5 = study, directory, False
        self._steps: dict[str, Step] = {}

    def plan(self, scripts: Path, targets: Collection[str] = ()) -> None:
        fingerprints = Fingerprints(self._directory / FINGERPRINTS)
        steps = plan(self._study, scripts, self._directory, fingerprints, targets)
        self._steps, self.shows_table5 = steps.declared, steps.shows_table5

    def of(self, pattern: str) -> Callable[[Any], str]:
        def path(wildcards: Any) -> str:
            self._study.check(dict(wildcards.items()))
            return SETTINGS.format(name=pattern.format_map(wildcards))

        return path

    def wanted(self, wildcards: Any) -> str:
        return freshness.offer(self._step(wildcards.name), self._directory)

    def changes(self, wildcards: Any) -> str:
        step = self._step(wildcards.name)
        return freshness.changes(step) if step.record.exists() else "new"

    def _step(self, name: str) -> Step:
        if name not in self._steps:
            raise ConfigError(f"This study has no step '{name}'. {suggest(name, self._steps)}")
        return self._steps[name]


def _resolve(workflow: Any, overrides: dict[str, Any]) -> tuple[Study, Settings]:
    found = present_launch.of_workflow(workflow, overrides)
    settings = Settings(found.study, Path.cwd())
    settings.plan(WORKFLOW / "scripts", found.targets.values())
    return found.study, settings


# Each stands for a module. What their functions were told now follows from the study.
package = SimpleNamespace()
whole_plan = SimpleNamespace(plan=plan)
launch = SimpleNamespace(**vars(present_launch), resolve=_resolve)
analysis = SimpleNamespace(
    PRIVATE={
        "verification": {"page", "exclude"},
        "models": True,
        "cluster": True,
        "budget_usd": True,
    },
    add=lambda steps, with_table5: steps.take(
        "pairs|embed|cluster|maxims|families|claims|breakdowns|cost|figures|typeset|write_report"
    ),
)
answers = SimpleNamespace(
    add=lambda steps: steps.take("(answer|gather|read_replies|judge|score)/[^/+]+"),
    add_pins=lambda steps: steps.take("pin_model|pin_judge|pin_text_model"),
    add_answers=lambda steps, name, label, model, pin, groups: steps.take(
        f"(answer|gather)/{re.escape(name)}"
    ),
    add_scores=lambda steps, model, after: steps.take(f"(judge|score)/{re.escape(model)}"),
)
questions = SimpleNamespace(
    IMAGE_HASHES=IMAGE_HASHES,
    add=lambda steps: steps.take(
        "recorded|(dataset|sample|rewrite|own_rewrites|control|paraphrase|perturb)/study"
    ),
    add_dataset=lambda steps, source, dataset, key: steps.take(f"dataset/{source}"),
    add_sample=lambda steps, sample, source, sampler, size, avoiding=(): steps.take(
        f"sample/{re.escape(sample)}"
    ),
    add_rewrite=lambda steps, sample, generator: steps.take(
        re.escape(f"rewrite/{sample}/{generator}")
    ),
)
results = SimpleNamespace(
    VERIFY="verify/study",
    add=lambda steps: steps.take(
        "cell|cell_of_people|significance|tables|table7|attrition|agreement|summary"
    ),
)
training = SimpleNamespace(
    add=lambda steps: steps.take(r"train|training_cell|table5|\w+/train[^/]*|\w+/[^/]*\+[^/]*")
)
verdicts = SimpleNamespace(
    add=lambda steps: steps.take(
        "references|verifiers|people",
        "(tasks|votes|judge_votes|verify_by_model|verify|await_votes)/study",
    ),
    add_by_models=lambda steps, sample: steps.take(f"verify_by_model/{re.escape(sample)}"),
)
