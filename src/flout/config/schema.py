"""Every key of a config. `docs/config.md` describes them."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, JsonValue, Tag, model_validator

from flout import limits, registry
from flout.config.checks import Switches
from flout.config.datasets import RECORDED_KINDS, DatasetConfig, has_scene_graphs
from flout.config.fields import (
    OTHER,
    Distinct,
    Positive,
    Section,
    Template,
    Text,
    Weights,
    Whole,
    at_most,
    by_key,
    one_of,
    part_of,
)
from flout.config.files import TableFile
from flout.config.frames import known
from flout.config.models import ModelConfig
from flout.config.remedies import Remedies
from flout.config.training import Cluster, Train
from flout.config.verification import Verification
from flout.errors import suggest

NEEDS_GRAPHS = (
    "needs scene graphs. Use `dataset: {kind: gqa}`, or give a table `scene_graphs: FILE`."
)
GRAPH = "graph"
"""The generator that writes from scene graphs."""


class Sample(Section):
    sampler: Annotated[str, part_of(registry.SAMPLERS)]
    size: Positive
    modifiable: bool = False
    """Whether to draw only from the questions that the scene graphs have a modifier for."""
    until_pct: Annotated[float, Field(gt=0, le=100)] | None = None
    """Grow up to `size`, until every headline interval reaches only so far either way."""
    max_drop: Annotated[float, Field(ge=-100, le=100)] | None = None
    """Ask the sample in steps, until a gate with this limit is decided."""

    @property
    def grown_by(self) -> str | None:
        """The key that decides how much of `size` is asked."""
        keys = ("max_drop", "until_pct")
        return next((key for key in keys if getattr(self, key) is not None), None)


class Rewriting(Section):
    attempts: Annotated[Positive, at_most(limits.ATTEMPTS)]
    max_tokens: Positive | None
    templates: dict[Text, Template]
    files: dict[Text, TableFile]
    checks: dict[Text, Switches] = Field(default_factory=dict)
    """By the name of an arm, a generator or a modifier."""
    edits: TableFile | None = None


class TextModel(Section):
    id: Weights = "sentence-transformers/all-MiniLM-L6-v2"
    revision: Text | None = None


class EmbeddingJudge(TextModel):
    kind: Literal["embedding"]


class MatchJudge(Section):
    kind: Literal["match"]


class VqaJudge(Section):
    kind: Literal["vqa"]


class LlmJudge(Section):
    kind: Literal["llm"]
    model: Text
    second: Text | None = None
    attempts: Annotated[Positive, at_most(limits.ATTEMPTS)] = 3
    template: Template | None = None


class OtherJudge(Section):
    """A plug-in's. It gets `options` as they stand."""

    kind: Annotated[str, part_of(registry.JUDGES)]
    options: dict[str, JsonValue] = Field(default_factory=dict)


JudgeConfig = Annotated[
    Annotated[MatchJudge, Tag("match")]
    | Annotated[EmbeddingJudge, Tag("embedding")]
    | Annotated[VqaJudge, Tag("vqa")]
    | Annotated[LlmJudge, Tag("llm")]
    | Annotated[OtherJudge, Tag(OTHER)],
    by_key("kind", registry.JUDGES, ("match", "embedding", "vqa", "llm")),
]


class Scoring(Section):
    mode: Annotated[str, one_of(["standard", "official"])]
    unanswered: Annotated[str, one_of(["exclude", "wrong"])] = "wrong"
    reader: Text | None = None


class Analysis(Section):
    text_model: TextModel | Literal["auto"] | None = "auto"
    maxims_by: Text | None = None
    effect_pct: Annotated[float, Field(gt=0, le=100)] = 5
    by: Distinct[Text] = ()


class Report(Section):
    images: bool = True
    """Without them the report holds no photograph, and can be passed on where the data cannot."""


def prompted_controls() -> list[str]:
    """The built-in controls that a generator has to write."""
    return [name for name in registry.CONTROLS if control_needs(name, "generator")]


def control_needs(control: str, context: str) -> bool:
    return context in getattr(registry.CONTROLS.load_entry(control), "needs", ())


class Config(Section):
    seed: Whole
    dataset: DatasetConfig
    sample: Sample
    models: dict[Text, ModelConfig]
    generators: Distinct[Text]
    evaluate: Distinct[Text]
    modifiers: Distinct[Text]
    rewriting: Rewriting
    controls: Distinct[Annotated[str, part_of(registry.CONTROLS)]]
    perturbations: Distinct[Annotated[str, part_of(registry.PERTURBATIONS)]] = ()
    frames: Annotated[Positive, AfterValidator(known)] | None = None
    """Loading fills in the study's own version, unless its data is recorded."""
    remedies: Remedies = ()
    verification: Verification
    judge: JudgeConfig
    scoring: Scoring
    analysis: Analysis
    report: Report = Report()
    shards: Annotated[Positive, at_most(limits.SHARDS)]
    budget_usd: Annotated[float, Field(ge=0, allow_inf_nan=False, strict=True)] | None
    train: Train
    cluster: Cluster

    @property
    def judge_models(self) -> tuple[str, ...]:
        named = (self.judge.model, self.judge.second) if isinstance(self.judge, LlmJudge) else ()
        return tuple(name for name in named if name)

    @property
    def is_recorded(self) -> bool:
        return self.dataset.kind in RECORDED_KINDS

    def is_graph(self, generator: str) -> bool:
        """A model or a file that the user has called `graph` keeps that name."""
        is_taken = self.is_recorded or GRAPH in self.models or GRAPH in self.rewriting.files
        return generator == GRAPH and not is_taken

    @property
    def model_generators(self) -> tuple[str, ...]:
        """The generators that have to be asked, as against files and scene graphs."""
        from_files = self.generators if self.is_recorded else self.rewriting.files
        return tuple(
            name for name in self.generators if name not in from_files and not self.is_graph(name)
        )

    @property
    def paraphraser(self) -> str | None:
        """The first generator that can write a whole question."""
        writers = (name for name in self.model_generators if name in self.models)
        return next((name for name in writers if self.models[name].rewrite == "prompt"), None)

    @property
    def text_model(self) -> TextModel | None:
        """`auto` adds no need for PyTorch: it is the embedding judge's model, or none."""
        if self.analysis.text_model != "auto":
            return self.analysis.text_model
        if isinstance(self.judge, EmbeddingJudge):
            return TextModel(id=self.judge.id, revision=self.judge.revision)
        return None

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        names, modifiers = self._unknown_names(), self._unknown_modifiers()
        needs = [*self._needs_images(), *self._needs_graphs(), *self._cannot_grow()]
        if problems := [*names, *modifiers, *needs, *self.verification.problems()]:
            raise ValueError("\n".join(problems))
        return self

    def _unknown_names(self) -> Iterator[str]:
        single = {
            "verification.model": self.verification.model,
            "analysis.maxims_by": self.analysis.maxims_by,
            "scoring.reader": self.scoring.reader,
            "train.model": self.train.model,
        }
        named = {"judge": self.judge_models} | {key: (one,) for key, one in single.items() if one}
        if not self.is_recorded:
            named |= {"generators": self.model_generators, "evaluate": self.evaluate}
            if not self.evaluate:
                yield "evaluate: list at least one."
            if not self.modifiers and (self.generators or self.sample.modifiable):
                yield "modifiers: list at least one, unless the study has `generators: []`."
        for key, names in named.items():
            valid = [*self.models, *([*self.rewriting.files, GRAPH] if key == "generators" else ())]
            for name in names:
                if name not in self.models:
                    yield f"{key}: '{name}' is not in `models`. {suggest(name, valid)}"
        if "control" in self.generators:
            yield "generators: the name 'control' is reserved for control arms."
        if self.train.held_out and self.train.held_out not in self.generators:
            hint = suggest(self.train.held_out, self.generators)
            yield f"train.held_out: '{self.train.held_out}' is not in `generators`. {hint}"
        if self.train.dataset and self.train.dataset.kind in RECORDED_KINDS:
            yield "train.dataset: training needs images, and recorded data has none."
        for name in self.controls:
            if ":" in name:
                yield f"controls: list '{name}' under `perturbations`, or install it as a package."
            elif not self.paraphraser and control_needs(name, "generator"):
                yield f"controls: `{name}` needs a generator with `rewrite: prompt`."
            elif not self.generators and control_needs(name, "rewrites"):
                yield f"controls: `{name}` is made from modifiers, so it needs a generator."
        if self.verification.has_people_row and "people" in self.evaluate:
            yield "evaluate: the name 'people' is reserved for the raters' row."
        if self.scoring.reader and self.scoring.mode == "official":
            yield "scoring.reader: `official` scoring takes a reply as it stands. Remove the key."
        if len(set(self.judge_models)) < len(self.judge_models):
            yield "judge.second: name a model other than the first judge."

    def _cannot_grow(self) -> Iterator[str]:
        sample, key = self.sample, self.sample.grown_by
        obstacles = {
            "recorded data has all its replies already": self.is_recorded,
            "`sampler: all` has no size to grow": key == "until_pct" and sample.sampler == "all",
            "`until_pct` decides the size already": key == "max_drop" and sample.until_pct,
            "each step would have to wait for people's votes": self.verification.asks_people,
        }
        found = [reason for reason, holds in obstacles.items() if holds]
        if key and found:
            option = ", or leave out --max-drop" if key == "max_drop" else ""
            yield f"sample.{key}: {found[0]}. Remove the key{option}."

    def _needs_images(self) -> Iterator[str]:
        wanted = {
            "rewriting.files": self.rewriting.files,
            "rewriting.edits": self.rewriting.edits,
            "controls": self.controls,
            "perturbations": self.perturbations,
            "remedies": self.remedies,
            "verification.by": self.verification.by != "none",
        }
        for key in (key for key, is_set in wanted.items() if is_set and self.is_recorded):
            yield f"{key}: this needs images, and recorded data has none. Remove the key."

    def _needs_graphs(self) -> Iterator[str]:
        uses_graph = any(map(self.is_graph, self.generators))
        wanted = [f"generators: `{GRAPH}`"] if uses_graph else []
        wanted += ["sample.modifiable"] if self.sample.modifiable else []
        for what in [] if has_scene_graphs(self.dataset) else wanted:
            yield f"{what} {NEEDS_GRAPHS}"
        for name in self.modifiers if uses_graph else ():
            if name not in registry.MODIFIERS:
                kinds = " and ".join(registry.MODIFIERS)
                yield f"modifiers: `{GRAPH}` writes only {kinds} ones, not '{name}'."

    def _unknown_modifiers(self) -> Iterator[str]:
        valid = list(dict.fromkeys([*registry.MODIFIERS, *self.rewriting.templates]))
        writers = [name for name in self.model_generators if name in self.models]
        probing = [name for name in writers if self.models[name].rewrite == "probe"]
        for name in self.modifiers if writers else ():
            if name not in valid:
                yield (
                    f"modifiers: '{name}' is not known. {suggest(name, valid)} A new kind needs "
                    "a prompt under `rewriting.templates`."
                )
            elif name not in registry.MODIFIERS and probing:
                yield (
                    f"modifiers: '{name}' comes from a template, which `rewrite: probe` does not "
                    f"use. Set `rewrite: prompt` for {', '.join(probing)}, or choose others."
                )
        for name in self.rewriting.templates:
            if name not in registry.MODIFIERS and name not in self.modifiers:
                hint = suggest(name, self.modifiers)
                yield f"rewriting.templates: '{name}' is not in `modifiers`. {hint}"
