"""What a checkpoint's files say about how it has to be asked. It is worked out once, for its pin.

A reply's key depends on it, and a job whose replies are all stored should not load a processor.

| Trait | Holds |
|---|---|
| `tiles` | whether its processor tiles; absent if that has no switch for it |
| `needs_tiles` | those of `image_processor_kwargs` that do nothing without tiling |
| `stored_in` | `8bit` or `fewer bits`, for weights that were saved quantized |
| `own_files` | for an adapter, a hash of each part of the processor that it changes |
| `mended` | the respects in which earlier releases asked it wrongly |
"""

from pathlib import Path
from typing import Any

import torch
import transformers

from flout.config.adapters import DESCRIPTION, was_tiled
from flout.config.models import LocalModel
from flout.models.backends.local import loading, processors, replying
from flout.models.backends.local.template import Template
from flout.models.backends.local.transformers_internals import without_weights
from flout.models.types import Pin


def of(config: LocalModel, pin: Pin) -> dict[str, Any]:
    """Only those that apply, so that a new trait leaves other models' pins as they are."""
    folder = str((pin.base or {}).get("folder", pin.folder))
    with loading.plain_errors(config):
        shape = transformers.AutoConfig.from_pretrained(folder)
        processor, settings, own_files = loading.besides_weights(config, pin, folder, shape)
        mended = {
            "image settings": bool(processors.overruled(processor, config)),
            "adapter's names": bool(pin.base) and not _fits(Path(str(pin.folder)), shape),
        }
    if getattr(processor, "chat_template", None):
        template = Template(processor, config.chat_template_kwargs)
        stops = replying.stop_tokens(settings, template)
        mended |= {
            "thinking": template.hides_thinking,
            "stop tokens": stops != replying.declared_stops(settings),
            "generation config": any(
                getattr(settings, one, None) for one in (*replying.OBEYED, *replying.IGNORED)
            ),
        }
    found = {
        "needs_tiles": processors.needing_tiles(processor, config),
        "stored_in": _stored_in(shape),
        "own_files": own_files,
        "mended": [name for name, applies in mended.items() if applies],
    }
    return {name: one for name, one in found.items() if one} | _tiles(processor, config, pin)


def _tiles(processor: Any, config: LocalModel, pin: Pin) -> dict[str, bool]:
    if not (switches := processors.switches(processor, config)):
        return {}
    # For a checkpoint in a folder, the config has already taken over how it was trained.
    trained = None if Path(config.id).is_dir() else was_tiled(Path(str(pin.folder)))
    return {"tiles": any(switches.values()) if trained is None else trained}


def _stored_in(shape: Any) -> str | None:
    if not (settings := getattr(shape, "quantization_config", None)):
        return None
    return "8bit" if dict(settings).get("load_in_8bit") else "fewer bits"


def _fits(adapter: Path, shape: Any) -> bool:
    if (adapter / DESCRIPTION).exists():
        return True
    from flout.models.backends.local import lora

    with torch.device("meta"):
        return lora.fits_as_saved(without_weights(shape), adapter)
