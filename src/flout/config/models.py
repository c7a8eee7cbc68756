"""Entries of the `models` catalogue."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from flout import registry
from flout.config.fields import Positive, Section, Text, Weights, one_of


class Answering(Section):
    prompt: str | None = None
    max_tokens: Positive = 16


class LocalModel(Section):
    backend: Literal["transformers"]
    id: Weights
    revision: Text | None = None
    device: Annotated[str, Field(pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")] = "auto"
    dtype: Annotated[str, one_of(["float32", "bfloat16", "float16"])] = "float32"
    tiling: bool = False
    rewrite: Annotated[str, one_of(registry.REWRITERS)] = "prompt"
    answer: Answering = Answering()


ModelConfig = Annotated[LocalModel, Field(discriminator="backend")]


def model_config(entry: Mapping[str, Any]) -> ModelConfig:
    return TypeAdapter(ModelConfig).validate_python(entry)
