"""The steps of a study, as they follow from its rules.

Snakemake's own triggers miss an edit to an imported module, a data file with an older date, and a
config change that a failed job hid. So a step's `settings` hold its params, hashes of its code and
data, and hashes of the settings upstream. They are also all that its job is told.
"""

from collections.abc import Container, Mapping
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from pydantic_core import to_jsonable_python

from flout import registry
from flout.config.replayed import bundle_of
from flout.errors import ConfigError, listing, suggest
from flout.runner.code import code_hashes
from flout.runner.declarations import (
    Ask,
    Earlier,
    Files,
    Part,
    for_script,
    leaves,
    mapped,
    model_settings,
)
from flout.runner.locations import CHECKPOINT, CHECKPOINT_PIN, MODEL_PIN, SETTINGS
from flout.runner.snakemake_internals import Rule, is_ancient
from flout.storage.fingerprints import FINGERPRINTS, Fingerprints, read_json
from flout.storage.hashing import digest, folder_files
from flout.study import path_safe
from flout.study.design import Study
from flout.study.training import DEFENCE
from flout.workspace import Workspace


class Plan:
    """A step is worked out when something first asks for one of its outputs."""

    def __init__(self, study: Study, workspace: Workspace) -> None:
        self.study, self.workspace = study, workspace
        self.rules: dict[str, Rule] = {}
        self.fingerprints = Fingerprints(workspace.directory / FINGERPRINTS)
        self._steps: dict[str, Step] = {}
        self._producers: dict[str, Step] = {}

    def step(self, rule: str, wildcards: Mapping[str, str]) -> "Step":
        name = self.rules[rule].step_name(wildcards)
        if name not in self._steps:
            self.study.check(wildcards)
            self._steps[name] = Step(self, self.rules[rule], name, dict(wildcards))
        return self._steps[name]

    def producer(self, path: str) -> "Step":
        """Refuses a path outside the study, even if an earlier study left a file there."""
        if path not in self._producers:
            matches = ((name, rule.match(path)) for name, rule in self.rules.items())
            rule, wildcards = next((one for one in matches if one[1] is not None), ("", None))
            if wildcards is None:
                known = [one for step in self._steps.values() for one in leaves(step.outputs)]
                hint = suggest(path, known).partition("Valid:")[0]
                if bundle_of(self.study.config):
                    hint += "A replay asks no model, and builds only on what its bundle holds."
                raise ConfigError(f"This study has no target {path}. {hint}")
            self._producers[path] = self.step(rule, wildcards)
        return self._producers[path]

    def upstream(self, paths: Any, given: Container[str] = ()) -> list["Step"]:
        """The steps that the paths take, each after those it needs. `given` files take none."""
        found: dict[str, Step] = {}

        def visit(step: Step) -> None:
            is_given = given and any(one in given for one in leaves(step.outputs))
            if step.name not in found and not is_given:
                for earlier in step.needs:
                    visit(earlier)
                found[step.name] = step

        for path in leaves(paths):
            visit(self.producer(str(path)))
        return list(found.values())

    def between(self, first: str, paths: Any) -> list["Step"]:
        """The step that writes `first`, and those after it that the paths take, in order.

        It never looks at what comes before that step, which may therefore depend on the result.
        """
        start = self.producer(first)
        follows, found = {one.name: False for one in start.needs} | {start.name: True}, [start]

        def visit(step: Step) -> bool:
            if step.name not in follows:
                follows[step.name] = sum(map(visit, step.needs)) > 0
                found.extend([step] if follows[step.name] else [])
            return follows[step.name]

        for path in leaves(paths):
            visit(self.producer(str(path)))
        return found

    def artifacts(self, *paths: Any) -> list[str]:
        """These files and all those before them. As a target's inputs, a deleted one is rebuilt."""
        return [one for step in self.upstream(list(paths)) for one in leaves(step.outputs)]

    def is_built(self, path: str) -> bool:
        """Whether the file is there, and from the settings that its step has now."""
        return (self.workspace.directory / path).exists() and self.producer(path).is_current

    def weights(self, model_id: str) -> Files:
        """A model's files, if its id names a folder."""
        folder = self.workspace.directory / model_id
        return Files(model_id, folder_files(folder) if folder.is_dir() else [])

    def hashes(self, files: Files) -> dict[str, str | None]:
        hashes = {str(path): self.fingerprints.of(path) for path in files.paths}
        if missing := [path for path, sha256 in hashes.items() if sha256 is None]:
            headline = f"{files.key}: these files are missing or unreadable"
            raise ConfigError(listing(headline, missing))
        return hashes


class Step:
    """One job: a rule under particular wildcards."""

    def __init__(self, plan: Plan, rule: Rule, name: str, wildcards: dict[str, str]) -> None:
        self.rule, self.name, self.wildcards = rule, name, wildcards
        self._plan, self._study, self._job = plan, plan.study, SimpleNamespace(**wildcards)
        self.outputs = mapped(self._path, for_script(rule.outputs))
        self.record = plan.workspace.directory / SETTINGS.format(name=name)
        """The settings that the outputs were made from. A job deletes it, and writes it last."""

    @property
    def kind(self) -> str:
        """Its log's folder, under which costs and methods list it. Rules may share one."""
        return self.name.partition("/")[0]

    @cached_property
    def inputs(self) -> dict[str, Any]:
        written = {key: self._called(one) for key, one in self.rule.inputs.items()}
        if bare := [key for key, one in written.items() if isinstance(one, Mapping)]:
            raise TypeError(f"The rule {self.rule.name} needs `Keyed` around its input {bare[0]}.")
        return mapped(self._path, for_script(written))

    @cached_property
    def params(self) -> dict[str, Any]:
        return {key: self._called(one) for key, one in self.rule.params.items()}

    @cached_property
    def models(self) -> dict[Ask, str]:
        """The name in the config of each model that it asks."""
        named = {ask: label_of(self._study, ask, self._job) for ask in self.rule.asks}
        return {ask: label for ask, label in named.items() if label}

    @cached_property
    def reads(self) -> list[str]:
        return list(leaves(self.inputs))

    @cached_property
    def needs(self) -> list["Step"]:
        steps = (self._plan.producer(one) for one in self.reads if not isinstance(one, Earlier))
        return list(dict.fromkeys(steps))

    @cached_property
    def settings(self) -> dict[str, Any]:
        return self.own_settings | {"upstream": {step.name: step.digest for step in self.needs}}

    @cached_property
    def own_settings(self) -> dict[str, Any]:
        parts = [one for one in leaves(self.params) if isinstance(one, Part)]
        parts += [
            part for label in self.models.values() for part in backend_parts(self._study, label)
        ]
        parts += [
            part for ask in self.rule.asks for part in _remedy_of(self._study, ask, self._job)
        ]
        content = {
            **mapped(self._value, self.params),
            "wildcards": self.wildcards,
            "inputs": self.inputs,
            "outputs": self.outputs,
            "code": code_hashes(self.rule.script, parts),
        }
        return dict(to_jsonable_python(_with_pairs(content)))

    @cached_property
    def digest(self) -> str:
        return digest(self.settings)[:16]

    @property
    def is_current(self) -> bool:
        return read_json(self.record) == self.settings

    def _called(self, value: Any) -> Any:
        return value(self._job) if callable(value) else value

    def _path(self, pattern: str) -> str:
        path = str(pattern).format_map(self.wildcards)
        return Earlier(path) if is_ancient(pattern) else path

    def _value(self, param: Any) -> Any:
        if isinstance(param, Ask):
            model = asked_model(self._study, param, self._job)
            if model and param.is_pinned and model["pin"] not in self.reads:
                raise TypeError(f"The rule {self.rule.name} needs its model's pin as an input.")
            return model
        if isinstance(param, Files):
            return self._plan.hashes(param)
        return param.name if isinstance(param, Part) else param


def label_of(study: Study, ask: Ask, job: Any) -> str | None:
    return study.model_label(getattr(job, ask.wildcard)) if ask.wildcard else ask.label


def asked_model(study: Study, ask: Ask, job: Any) -> dict[str, Any] | None:
    """What a job is told of the model, with the path of its pin."""
    if not (label := label_of(study, ask, job)):
        return None
    model = model_settings(label, study.config.models[label], *ask.ignoring)
    model["pin"] = MODEL_PIN.format(selected=path_safe(label))
    name = getattr(job, ask.wildcard) if ask.wildcard else ""
    if variant := study.training.variants.get(name):
        defence = study.config.train.defence if variant.row.recipe == DEFENCE else None
        model |= {"name": name, "defence": defence}
        if variant.row.is_trained:
            branch = {"trained": path_safe(label), "seed": variant.seed, **variant.row._asdict()}
            model["config"] |= {"id": CHECKPOINT.format(**branch), "revision": None}
            model["pin"] = CHECKPOINT_PIN.format(**branch)
    return model


def _remedy_of(study: Study, ask: Ask, job: Any) -> list[Part]:
    """The code of the remedy with which the model answers."""
    model = asked_model(study, ask, job)
    remedy = model and model["config"].get("answer", {}).get("remedy")
    return [Part(registry.REMEDIES, remedy["function"])] if remedy and remedy["function"] else []


def backend_parts(study: Study, label: str) -> list[Part]:
    """The code that asking a model runs."""
    model = study.config.models[label]
    parts = [Part(registry.BACKENDS, model.backend)]
    if model.backend in registry.PROVIDERS:
        parts.append(Part(registry.PROVIDERS, model.backend))
    return [*parts, Part(registry.MODELS, model.id)] if model.backend == "python" else parts


def _with_pairs(value: Any) -> Any:
    """JSON has no tuples as keys, so a mapping by arm is written as a list of pairs."""
    if isinstance(value, list):
        return list(map(_with_pairs, value))
    if not isinstance(value, Mapping):
        return value
    items = {key: _with_pairs(inner) for key, inner in value.items()}
    return (
        {"$pairs": list(items.items())} if any(isinstance(key, tuple) for key in items) else items
    )
