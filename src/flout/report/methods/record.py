"""All that the methods are made from."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from flout import registry
from flout.analysis.profile.tables import Profile
from flout.config.datasets import RECORDED_KINDS
from flout.report.paper import Paper
from flout.report.remedies import Described
from flout.study import CONTROL, RULE

Json = Mapping[str, Any]


class Arm(NamedTuple):
    generator: str
    modifier: str
    part: str
    """The config's name for what wrote it. It is empty for a modifier."""
    checks: Sequence[str]
    rewrites: pd.DataFrame
    verdicts: pd.DataFrame

    @property
    def name(self) -> str:
        return self.modifier if self.part else f"{self.generator}/{self.modifier}"

    @property
    def built_in(self) -> str | None:
        """A plug-in may be called as one of flout's is, but never in the config."""
        parts = registry.CONTROLS if self.generator == CONTROL else registry.PERTURBATIONS
        return self.part if self.generator in (CONTROL, RULE) and self.part in parts else None

    @property
    def written(self) -> pd.DataFrame:
        return self.rewrites.dropna(subset="modified_question")


class Step(NamedTuple):
    """One model in the steps of one rule that asks."""

    rule: str
    model: str
    templates: Mapping[str, str]
    requests: int
    versions: Sequence[str]
    """As its replies named them. They are empty if those named none."""
    libraries: Mapping[str, str]


class Raters(NamedTuple):
    voted: int
    excluded: Mapping[str, int]
    """How many, by the reason."""
    votes: int
    """Those on wordings that count."""
    imported: int
    agreement: tuple[float, int] | None
    """Krippendorff's alpha, and the number of tasks behind it."""


class Record(NamedTuple):
    """How the replies came about."""

    config: Json
    arms: Sequence[Arm] = ()
    steps: Sequence[Step] = ()
    pins: Mapping[str, Json] = {}
    """By model, judges included."""
    judge: Mapping[str, Any] = {}
    text_model: Mapping[str, Any] = {}
    data_files: Mapping[str, str] = {}
    """Their hashes."""
    data_warnings: str = ""
    added_texts: int = 0
    """How many were clustered."""
    pool: int | None = None
    """How many questions the sample was drawn from, if that is known."""
    raters: Raters | None = None

    @property
    def is_recorded(self) -> bool:
        return self.config["dataset"]["kind"] in RECORDED_KINDS

    @property
    def modifiers(self) -> list[Arm]:
        return [arm for arm in self.arms if not arm.part]

    def has(self, *ways: str) -> list[str]:
        """Those of these built-in arms that flout wrote."""
        own = [] if self.is_recorded else [arm.built_in for arm in self.arms]
        return [one for one in ways if one in own]

    def asked_in(self, *rules: str) -> list[str]:
        return list(dict.fromkeys(one.model for one in self.steps if one.rule in rules))

    def probing(self, rule: str) -> list[str]:
        models = self.config["models"]
        return [name for name in self.asked_in(rule) if models[name]["rewrite"] == "probe"]


class Tables(NamedTuple):
    """What was made of the replies."""

    sample: pd.DataFrame
    metrics: Mapping[str, pd.DataFrame]
    profile: Profile
    significance: pd.DataFrame
    further: pd.DataFrame
    paper: Paper | None
    """None in a study without modifiers."""
    trained: pd.DataFrame | None
    dose: pd.DataFrame | None
    needed: pd.DataFrame | None
    remedies: Mapping[str, Described]
    looks: pd.DataFrame | None = None
    """Of a run with `sample.max_drop`."""

    @property
    def has_open(self) -> bool:
        return bool((self.sample["group"] == "open").any())


def trained(record: Record, tables: Tables) -> list[str]:
    """The model behind table 5, if the report has that."""
    return [] if tables.trained is None else [record.config["train"]["model"]]


def steps_of(prompts: Mapping[str, Json], used: Mapping[str, Json]) -> list[Step]:
    """`prompts` has the templates by rule and model, and `used` each step's file of usage."""
    found = []
    for rule, models in prompts.items():
        files = [one for step, one in used.items() if step.partition("/")[0] == rule]
        for model, templates in models.items():
            own = [one for one in files if model in one["replies"]]
            found.append(
                Step(
                    *(rule, model, templates),
                    requests=sum(len(one["replies"][model]) for one in own),
                    versions=[name for one in own for name in one["versions"][model]],
                    libraries=dict(pair for one in own for pair in one["libraries"].items()),
                )
            )
    return found


def judges_pins(judge: Json, pin: Json) -> dict[str, Json]:
    """Of the models that judge, from the config's `judge` and its pin."""
    named = [(judge.get("model"), pin), (judge.get("second"), pin.get("second", {}))]
    return {name: one["pin"] for name, one in named if name}
