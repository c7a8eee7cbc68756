"""The `transformers` backend: a model that runs in the job's own process."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from flout.config.adapters import CONFIG, DESCRIPTION
from flout.config.models import LocalModel
from flout.errors import ConfigError, ModelError
from flout.formats import thinking
from flout.models import hub
from flout.models.backends.local import adapters, layouts
from flout.models.conversation import EVERYTHING, Takes
from flout.models.types import TOKEN_LIMIT, Backend, Pin, Reply, Request
from flout.storage.hashing import digest
from flout.workspace import Workspace

INFERENCE_VERSION = 1
"""Part of every reply's key. Raise it with any change that alters what every local model replies.

A change for some models only is a new entry under `mended` in `traits.py`.
"""

IMAGES_HELD = 8
"""At least. Their prefixes are held from one call to the next, for their later turns."""
PROBE_TOKENS = 8
"""As with any limit on a local model's reply, thinking does not count towards it."""


def pin(config: LocalModel) -> Pin:
    found = _weights(config)
    with _needing_the_extra():
        from flout.models.backends.local import traits
    return replace(found, traits=traits.of(config, found))


def _weights(config: LocalModel) -> Pin:
    weights = hub.fetch(config.id, config.revision, config.token_env)
    if Path(weights.folder, CONFIG).exists():
        return adapters.pin(weights, config.token_env)
    try:
        model_type = json.loads(Path(weights.folder, "config.json").read_bytes())["model_type"]
    except (OSError, ValueError, KeyError) as error:
        raise ModelError(
            f"'{config.id}' is not a transformers model: it has no config.json with a `model_type`."
        ) from error
    return Pin(weights.revision, weights.folder, follows_instructions=model_type != "blip")


def takes(config: LocalModel, pin: Pin) -> Takes:
    if not pin.follows_instructions:
        return Takes()
    if pin.folder is None:  # An estimate fetches no model.
        return EVERYTHING
    if "chat_template" in pin.traits.get("own_files", {}):
        folder, files = pin.folder, layouts.IN_AN_ADAPTER
    else:
        folder, files = adapters.located_base(config, pin), layouts.IN_A_MODEL
    return layouts.takes(layouts.template_in(Path(folder), files, config.chat_template_kwargs))


def settled(config: LocalModel, pin: Pin, workspace: Workspace) -> LocalModel:
    if (idle := pin.traits.get("needs_tiles")) and not pin.is_tiled(config.tiling):
        raise ConfigError(
            f"{config.id} is asked without tiling, so {', '.join(idle)} in its "
            "`image_processor_kwargs` would do nothing. Remove it, or set `tiling: always`."
        )
    if config.dtype == "auto":
        from flout.models.backends.local import precision

        config = precision.settled(config, pin, workspace)
    if config.tiling is True and "tiles" not in pin.traits:
        # Tiling means nothing to this model, yet earlier releases kept `tiling: true` apart.
        always = config.model_copy(update={"tiling": "always"})
        if (workspace.replies / digest(identity(always, pin))[:16]).exists():
            return always
    return config


def identity(config: LocalModel, pin: Pin) -> dict[str, Any]:
    """A model that earlier releases asked wrongly says so here, which sets those replies aside."""
    stored_in, mended = pin.traits.get("stored_in"), list(pin.traits.get("mended", ()))
    if "8bit" in (config.quantization, stored_in):
        mended.append("batches in 8 bits")
    if pin.base and stored_in and config.dtype == "float32" and not config.quantization:
        mended.append("merging")
    further = {"mended": mended, "own_files": pin.traits.get("own_files")}
    return as_configured(config, pin) | {name: one for name, one in further.items() if one}


def is_outgrown(config: LocalModel, request: Request, reply: Reply) -> bool:
    """Whether the reply was cut off for want of room to think, and there is more room now."""
    if not reply.cut_off:
        return False
    is_unfinished = thinking.has_unfinished_thinking(reply.text)
    if (then := reply.usage.get(TOKEN_LIMIT)) is not None:
        return is_unfinished and config.thinking_tokens > then
    # Earlier releases counted thinking as answer, and stored an overflow as a reply without text.
    is_overflow = config.dtype == "float16" and not reply.log_probs and len(set(reply.text)) < 2
    return is_unfinished or thinking.has_closing(reply.text) or is_overflow


def as_configured(config: LocalModel, pin: Pin) -> dict[str, Any]:
    return {
        "backend": config.backend,
        # A folder's revision hashes its files, so moving it loses no replies.
        "id": None if pin.base or pin.folder == str(Path(config.id).absolute()) else config.id,
        "revision": pin.revision,
        "dtype": config.dtype,
        "tiling": pin.is_tiled(config.tiling),
        "inference_version": INFERENCE_VERSION,
        **({"quantization": config.quantization} if config.quantization else {}),
        **config.processing,
    }


def features_folder(config: LocalModel, pin: Pin, workspace: Workspace) -> Path:
    """A checkpoint of flout's has its base's image encoder, and shares its features."""
    if pin.base and Path(str(pin.folder), DESCRIPTION).exists():
        config = config.model_copy(update={"id": pin.base["id"]})
        pin = Pin(pin.base["revision"], pin.base["folder"], traits=pin.traits)
    return workspace.features / digest(identity(config, pin))[:16]


def load(config: LocalModel, pin: Pin, workspace: Workspace) -> Backend:
    with _needing_the_extra():
        from flout.models.backends.local.engine import Engine
    return Engine(config, pin, features_folder(config, pin, workspace), IMAGES_HELD)


@contextmanager
def _needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModelError(
            f"The transformers backend needs {error.name}: install flout with its `local` extra."
        ) from error
