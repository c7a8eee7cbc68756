"""Every key of a config. `docs/config.md` describes them."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from flout import registry
from flout.config.datasets import DatasetConfig
from flout.config.fields import Distinct, Location, Positive, Section, Text, Weights, Whole, one_of
from flout.config.models import ModelConfig
from flout.errors import suggest

Modifier = Annotated[str, one_of(registry.MODIFIERS)]


class Sample(Section):
    sampler: Annotated[str, one_of(registry.SAMPLERS)]
    size: Positive


class Rewriting(Section):
    attempts: Positive
    max_tokens: Positive | None
    templates: dict[Modifier, Location]


class Verification(Section):
    by: Annotated[str, one_of(["none"])]


class EmbeddingJudge(Section):
    kind: Literal["embedding"]
    id: Weights = "sentence-transformers/all-MiniLM-L6-v2"
    revision: Text | None = None


class VqaJudge(Section):
    kind: Literal["vqa"]


class LlmJudge(Section):
    kind: Literal["llm"]
    model: Text
    second: Text | None = None
    attempts: Positive = 3
    template: Location | None = None


JudgeConfig = Annotated[EmbeddingJudge | VqaJudge | LlmJudge, Field(discriminator="kind")]


class Scoring(Section):
    mode: Annotated[str, one_of(["standard", "official"])]
    unanswered: Annotated[str, one_of(["exclude", "wrong"])]


class Config(Section):
    seed: Whole
    dataset: DatasetConfig
    sample: Sample
    models: dict[Text, ModelConfig]
    generators: Annotated[Distinct[Text], Field(min_length=1)]
    evaluate: Annotated[Distinct[Text], Field(min_length=1)]
    modifiers: Annotated[Distinct[Modifier], Field(min_length=1)]
    rewriting: Rewriting
    controls: Distinct[Annotated[str, one_of([])]]
    verification: Verification
    judge: JudgeConfig
    scoring: Scoring
    shards: Positive

    @property
    def judge_models(self) -> tuple[str, ...]:
        named = (self.judge.model, self.judge.second) if self.judge.kind == "llm" else ()
        return tuple(name for name in named if name)

    @model_validator(mode="after")
    def _names_are_in_the_catalogue(self) -> Self:
        named = {
            "generators": self.generators,
            "evaluate": self.evaluate,
            "judge": self.judge_models,
        }
        problems = [
            f"{key}: '{name}' is not in `models`. {suggest(name, self.models)}"
            for key, names in named.items()
            for name in names
            if name not in self.models
        ]
        if "control" in self.generators:
            problems.append("generators: the name 'control' is reserved for control arms.")
        if len(set(self.judge_models)) < len(self.judge_models):
            problems.append("judge.second: name a model other than the first judge.")
        if problems:
            raise ValueError("\n".join(problems))
        return self
