"""Entries of the `models` catalogue."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    Field,
    JsonValue,
    Tag,
    TypeAdapter,
    ValidationInfo,
    field_validator,
    model_validator,
)

from flout import limits, registry
from flout.config.fields import (
    OTHER,
    Positive,
    Revision,
    Section,
    Text,
    Weights,
    Whole,
    at_most,
    by_key,
    one_of,
    part_of,
)
from flout.config.remedies import Remedy
from flout.errors import ModelError
from flout.storage.hashing import digest

Rewrite = Annotated[str, one_of(registry.REWRITERS)]


def _variable_name(name: str) -> str:
    """The message does not repeat the value, which may be a key given by mistake."""
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
        raise ValueError("expected the name of an environment variable, such as MY_API_KEY")
    return name


VariableName = Annotated[str, AfterValidator(_variable_name)]


class Answering(Section):
    prompt: str | None = None
    system: Annotated[str, Field(max_length=limits.SYSTEM_LENGTH)] | None = None
    remedy: Remedy | None = None
    # No limit: a hosted model's thinking counts against it, and would leave no answer.
    max_tokens: Positive | None = None


class LocalAnswering(Answering):
    max_tokens: Positive = 16


class Resources(Section):
    """What a cluster gives a job on its first try."""

    gpus: Whole = 1
    cpus: Positive = 8
    mem_mb: Positive | None = None
    """Unless it is set, it follows the size of the model."""
    runtime: Positive = 240


TILING_SWITCHES = ("do_image_splitting", "crop_to_patches", "do_pan_and_scan")
"""What each family of processors calls cutting an image into tiles."""
TILING_OFF = " with tiling off"
"""How `model_version` ends for a model that would tile its images, and was told not to."""


class LocalModel(Section):
    backend: Literal["transformers"]
    id: Weights
    revision: Text | None = None
    device: Annotated[str, Field(pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")] = "auto"
    dtype: Annotated[str, one_of(["float32", "bfloat16", "float16", "auto"])] = "float32"
    tiling: bool | Literal["always"] = True
    """True leaves it to the checkpoint's processor, and `always` tiles even where that does not."""
    thinking_tokens: Positive = 4096
    """A limit on thinking, which does not count towards the limit on an answer."""
    fast: bool = True
    image_processor: Annotated[str, one_of(["auto", "pil", "torchvision"])] = "auto"
    image_processor_kwargs: dict[str, JsonValue] = Field(default_factory=dict)
    chat_template_kwargs: dict[str, JsonValue] = Field(default_factory=dict)
    feature_cache_mb: Whole = 20_000
    device_map: Text | dict[str, int | str] | None = None
    quantization: Annotated[str, one_of(["4bit", "8bit"])] | None = None
    vision_quantization: Annotated[str, one_of(["int8"])] | None = None
    token_env: VariableName | None = None
    resources: Resources = Resources()
    rewrite: Rewrite = "prompt"
    answer: LocalAnswering = LocalAnswering()

    @property
    def processing(self) -> dict[str, Any]:
        """Those of its settings for images and prompts that differ from the defaults."""
        keys = {"image_processor", "image_processor_kwargs", "chat_template_kwargs"}
        return self.model_dump(include=keys | {"vision_quantization"}, exclude_defaults=True)

    @model_validator(mode="after")
    def _int8_has_float32_around_it(self) -> Self:
        if self.vision_quantization and (
            self.dtype != "float32" or self.device_map or self.quantization
        ):
            raise ValueError(
                "`vision_quantization` takes `dtype: float32`, and no `device_map` or "
                "`quantization`"
            )
        return self

    @model_validator(mode="after")
    def _tiling_is_not_contradicted(self) -> Self:
        for name in self.image_processor_kwargs.keys() & TILING_SWITCHES:
            if self.tiling is not True and bool(self.image_processor_kwargs[name]) != bool(
                self.tiling
            ):
                raise ValueError(f"`{name}` in `image_processor_kwargs` contradicts `tiling`")
        return self

    @property
    def resource(self) -> str:
        """The Snakemake resource through which this model's jobs take turns with others."""
        return "local_models"


class Provider(NamedTuple):
    address: str
    address_variable: str
    key_variables: tuple[str, ...]


PROVIDERS = {
    "openai": Provider("https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",)),
    "anthropic": Provider(
        "https://api.anthropic.com", "ANTHROPIC_BASE_URL", ("ANTHROPIC_API_KEY",)
    ),
    "gemini": Provider(
        "https://generativelanguage.googleapis.com",
        "GOOGLE_GEMINI_BASE_URL",
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    ),
}
CLOUDS = ("azure", "vertex", "bedrock")
"""They serve the providers' models, under credentials of their own."""
_CLOUD_KEYS = {"azure": ("AZURE_OPENAI_API_KEY",)}
BUDGET_TOKENS = 8192
_SET_BY_FLOUT = ("model", "input", "messages", "contents", "stream", "background", "timeout")
_MAY_HOLD_KEYS = ("api_key", "extra_headers", "extra_query", "http_options")


def _cloud_address(entry: Mapping[str, Any]) -> str:
    backend, region = entry["backend"], entry.get("region")
    if backend == "azure":
        if address := os.getenv("AZURE_OPENAI_ENDPOINT"):
            return address
        raise ValueError("set `base_url`, or AZURE_OPENAI_ENDPOINT, to the resource's endpoint")
    if backend == "bedrock":
        return f"https://bedrock-runtime.{region}.amazonaws.com"
    if region in ("us", "eu"):
        return f"https://aiplatform.{region}.rep.googleapis.com"
    return f"https://{'' if region in (None, 'global') else f'{region}-'}aiplatform.googleapis.com"


class Price(Section):
    """Dollars per million tokens."""

    input: Annotated[float, Field(ge=0)]
    output: Annotated[float, Field(ge=0)]
    cache_read: Annotated[float, Field(ge=0)] | None = None
    cache_write: Annotated[float, Field(ge=0)] | None = None
    """Unless they are set, input costs the same whether or not it is cached."""


class HostedModel(Section):
    backend: Literal[
        "openai", "anthropic", "gemini", "openai-compatible", "azure", "vertex", "bedrock"
    ]
    id: Text
    revision: Revision | None = None
    """Any label for the weights behind `id`. Replies under another one are not used."""
    check_weights: bool | None = None
    """Unless it is set, a compatible server is checked if it has no `revision`."""
    base_url: str
    api_key_env: VariableName | None = None
    region: Annotated[str, Field(pattern=r"^[a-z0-9-]+$")] | None = None
    project: Annotated[str, Field(pattern=r"^[\w.:-]+$")] | None = None
    api_version: Revision | None = None
    concurrency: Annotated[Positive, at_most(limits.CONCURRENCY)] = 8
    timeout: Annotated[float, Field(gt=0)] = 300
    retries: Whole = 8
    options: dict[str, JsonValue] = Field(default_factory=dict)
    price: Price | None = None
    budget_tokens: Annotated[Positive, Field(ge=16)] = BUDGET_TOKENS
    batch: bool = False
    prompt_cache: bool = True
    """Whether flout tells Anthropic and OpenAI what to cache."""
    cannot_take: tuple[Annotated[str, one_of(["system", "turns", "images"])], ...] = ()
    logprobs: bool = True
    """Whether a compatible server is asked for the log-probabilities that give a margin."""
    rewrite: Rewrite = "prompt"
    answer: Answering = Answering()

    @model_validator(mode="before")
    @classmethod
    def _find_address(cls, data: Any) -> Any:
        """Read the SDK's variable here, since the address decides whose replies these are."""
        if not isinstance(data, Mapping) or data.get("base_url") is not None:
            return data
        if provider := PROVIDERS.get(str(data.get("backend"))):
            return {**data, "base_url": os.getenv(provider.address_variable) or provider.address}
        return {**data, "base_url": _cloud_address(data)} if data.get("backend") in CLOUDS else data

    # These values are written to files, so none may hold a key, and no message repeats them.
    @field_validator("base_url")
    @classmethod
    def _plain_address(cls, address: str) -> str:
        parts = urlsplit(address.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("expected an address such as http://localhost:8000/v1")
        if parts.username or parts.password or parts.query or parts.fragment:
            raise ValueError("leave out the password and query; name a key with `api_key_env`")
        return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"

    @field_validator("options")
    @classmethod
    def _allowed_options(cls, options: dict[str, JsonValue]) -> dict[str, JsonValue]:
        for name in options:
            if name in _SET_BY_FLOUT:
                raise ValueError(f"`{name}` is set by flout")
            if name in _MAY_HOLD_KEYS:
                raise ValueError(f"`{name}` could put a key into files; use `api_key_env`")
        return options

    @model_validator(mode="after")
    def _limit_is_accepted(self) -> Self:
        key = {"vertex": "project", "bedrock": "region"}.get(self.backend)
        if key and not getattr(self, key):
            raise ValueError(f"the {self.backend} backend needs `{key}`")
        if self.api == "openai" and (self.answer.max_tokens or 16) < 16:
            raise ValueError("OpenAI refuses an `answer.max_tokens` below 16")
        if self.batch and self.backend not in PROVIDERS:
            raise ValueError(f"`batch` works with {', '.join(PROVIDERS)} only")
        return self

    @property
    def api(self) -> str:
        """Whose requests and replies it speaks."""
        on_vertex = "anthropic" if self.id.startswith("claude") else "gemini"
        by_cloud = {"azure": "openai", "bedrock": "anthropic", "vertex": on_vertex}
        return by_cloud.get(self.backend, self.backend)

    @property
    def resource(self) -> str:
        if self.batch:  # Waiting for a batch is no reason to hold up the provider's other models.
            return f"batch_{digest(self.backend, self.id)[:8]}"
        if self.backend in PROVIDERS:
            return self.backend
        return f"server_{digest(urlsplit(self.base_url).netloc)[:8]}"

    def api_key(self) -> str | None:
        """The key from the environment. A compatible server gets none unless one is named."""
        provider = PROVIDERS.get(self.backend)
        usual = provider.key_variables if provider else _CLOUD_KEYS.get(self.backend, ())
        variables = (self.api_key_env,) if self.api_key_env else usual
        for variable in variables:
            if key := os.getenv(variable, "").strip():
                if not re.fullmatch(r"[!-~]+", key):
                    raise ModelError(f"{variable} holds spaces or odd characters. Set it again.")
                return key
        if variables:
            raise ModelError(f"{self.id} needs a key: set {' or '.join(variables)}.")
        return None


class OtherModel(Section):
    """For `backend: python`, and for any backend that is a plug-in."""

    backend: Annotated[str, part_of(registry.BACKENDS)]
    id: Text
    revision: Revision | None = None
    check_weights: bool | None = None
    """Unless it is set, a function is checked if it has no `revision`."""
    options: dict[str, JsonValue] = Field(default_factory=dict)
    resources: Resources = Resources(gpus=0, cpus=1)
    rewrite: Rewrite = "prompt"
    answer: Answering = Answering()

    @field_validator("id")
    @classmethod
    def _find_function(cls, name: str, info: ValidationInfo) -> str:
        is_function = info.data.get("backend") == "python"
        return registry.MODELS.resolve(name, info.context or Path.cwd()) if is_function else name

    @property
    def resource(self) -> str:
        return "local_models"


ModelConfig = Annotated[
    Annotated[LocalModel, Tag("transformers")]
    | Annotated[HostedModel, Tag("openai")]
    | Annotated[HostedModel, Tag("anthropic")]
    | Annotated[HostedModel, Tag("gemini")]
    | Annotated[HostedModel, Tag("openai-compatible")]
    | Annotated[HostedModel, Tag("azure")]
    | Annotated[HostedModel, Tag("vertex")]
    | Annotated[HostedModel, Tag("bedrock")]
    | Annotated[OtherModel, Tag("python")]
    | Annotated[OtherModel, Tag(OTHER)],
    by_key("backend", registry.BACKENDS, ("transformers", *registry.PROVIDERS, "python")),
]


def model_config(entry: Mapping[str, Any]) -> ModelConfig:
    return TypeAdapter(ModelConfig).validate_python(entry)
