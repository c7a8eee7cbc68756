"""Putting an adapter on its base model: every one of its weights, or none."""

import re
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from peft import PeftConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from safetensors import safe_open

from flout.config.adapters import WEIGHTS
from flout.errors import ModelError

_LAYER = re.compile(r"base_model\.model\.(.+?)\.(?:lora_|base_layer\.|weight$|bias$)")
_WRAPPERS = {"model", "language_model", "vision_model"}
"""transformers has moved these about between its versions, and with them every layer's name."""


def applied(model: Any, folder: Path) -> Any:
    settings, moved = PeftConfig.from_pretrained(str(folder)), _moved(model, folder)
    if moved:
        _follow(settings, moved, _layers(folder, "lora_"))
    try:
        adapted = PeftModel.from_pretrained(
            model,
            str(folder),
            config=settings,
            key_mapping={rf"^{re.escape(old)}\.": f"{new}." for old, new in moved.items()},
            strict_adapter_check="error",
        )
    except torch.OutOfMemoryError:
        raise
    except (RuntimeError, ValueError) as error:
        raise ModelError(
            f"The adapter in {folder} does not fit its base model: {str(error)[:400]}"
        ) from error
    # Merging is quicker, but with fewer bits it would round the adapter's small changes away.
    is_exact = model.dtype == torch.float32 and not getattr(model, "is_quantized", False)
    return adapted.merge_and_unload() if is_exact else adapted.get_base_model()


def fits_as_saved(model: Any, folder: Path) -> bool:
    """Whether its weights have just the names that peft looks for. `model` needs no weights."""
    try:
        adapted = get_peft_model(model, deepcopy(PeftConfig.from_pretrained(str(folder))))
    except ValueError:
        return False
    expected = get_peft_model_state_dict(adapted, save_embedding_layers=False)
    return {one for one in expected if "lora_" in one} == set(_names(folder, "lora_"))


def _names(folder: Path, part: str) -> list[str]:
    with safe_open(folder / WEIGHTS, "pt") as file:
        return [name for name in file.keys() if part in name]  # noqa: SIM118 (It is no dict.)


def _layers(folder: Path, part: str = "") -> set[str]:
    return {found[1] for found in map(_LAYER.match, _names(folder, part)) if found}


def _moved(model: Any, folder: Path) -> dict[str, str]:
    """The present name of each layer that the adapter knows by an older one."""

    def bare(name: str) -> tuple[str, ...]:
        return tuple(part for part in name.split(".") if part not in _WRAPPERS)

    present = {name for name, _ in model.named_modules()}
    alike: dict[tuple[str, ...], list[str]] = {}
    for name in present:
        alike.setdefault(bare(name), []).append(name)
    found = {old: alike.get(bare(old), []) for old in _layers(folder) - present}
    return {old: names[0] for old, names in found.items() if len(names) == 1}


def _follow(settings: Any, moved: dict[str, str], layers: set[str]) -> None:
    """Its settings pick layers by their older names too."""
    settings.target_modules = {moved.get(one, one) for one in layers}
    settings.exclude_modules = settings.layers_to_transform = settings.layers_pattern = None
    for key in ("rank_pattern", "alpha_pattern"):
        patterns = getattr(settings, key, None) or {}
        # peft takes the first pattern that matches the end of a layer's name.
        by_layer = {
            moved.get(layer, layer): value
            for pattern, value in reversed(patterns.items())
            for layer in layers
            if re.fullmatch(rf"(.*\.)?({pattern})", layer)
        }
        setattr(settings, key, by_layer)
