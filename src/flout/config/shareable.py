"""The keys that a bundle's config may hold. Whatever is not listed here stays out.

One list serves both ways: `flout bundle` cuts a config down to it, and `flout replay` refuses a
config that cutting would change.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from flout import limits, registry
from flout.config.models import PROVIDERS, TILING_SWITCHES

Shape = Mapping[str, "Shape"] | Callable[[Any], Any]
"""The keys that may stand below a key, or a function that gives what may stand for its value."""
ANY = "*"
"""A key that the user names, such as a model's."""
OTHERS = "others"
"""Among a model's options, it says that some were left out."""
WITHHELD = "(withheld)"
_OPTIONS = ("options", "image_processor_kwargs", "chat_template_kwargs")


def label(name: str) -> str:
    """What stands for a plug-in. It can be part of a file's name, and leads to no code."""
    plain = re.sub(r"[^A-Za-z0-9._-]+", "-", registry.short_name(name))[:80].strip(".-")
    return registry.LABEL + (plain or "unnamed")


def _plain(value: Any) -> Any:
    return None if isinstance(value, Mapping | list) else value


def _file_name(value: Any) -> str:
    return re.split(r"[/\\]", str(value).rstrip("/\\"))[-1].lstrip(".~") or "folder"


def _public_address(value: Any) -> Any:
    return value if value in [one.address for one in PROVIDERS.values()] else None


def _part(parts: registry.Parts) -> Shape:
    return lambda name: str(name) if str(name) in parts else label(str(name))


def _list(shape: Shape) -> Shape:
    def kept(values: Any) -> list[Any] | None:
        fits = isinstance(values, list) and len(values) <= limits.BUNDLE_LIST
        return [_kept(one, shape) for one in values] if fits else None

    return kept


def _keys(names: str) -> dict[str, Shape]:
    return dict.fromkeys(names.split(), _plain)


_NAMES = _list(_plain)
_FILE = {"path": _file_name}
_DATASET = {
    **_keys("split id subset revision"),
    "missing": _NAMES,
    **{"kind": _part(registry.DATASETS), "path": _file_name, "scene_graphs": _file_name},
}
_REMEDY: dict[str, Shape] = _keys("name system prompt") | {"function": _part(registry.REMEDIES)}
_DECODING: dict[str, Shape] = _keys(
    "temperature top_p top_k min_p seed presence_penalty frequency_penalty repetition_penalty "
    "max_tokens max_output_tokens max_completion_tokens reasoning_effort logprobs top_logprobs"
) | {
    "reasoning": _keys("effort"),
    "output_config": _keys("effort"),
    "thinking": _keys("type budget_tokens"),
    "thinking_config": _keys("thinking_budget thinking_level"),
    "chat_template_kwargs": _keys("enable_thinking"),
}
_MODEL: dict[str, Shape] = _keys(
    "id revision rewrite dtype tiling thinking_tokens fast image_processor quantization "
    "vision_quantization budget_tokens batch prompt_cache logprobs"
) | {
    "backend": _part(registry.BACKENDS),
    "answer": _keys("prompt system max_tokens") | {"remedy": _REMEDY},
    "base_url": _public_address,
    "cannot_take": _NAMES,
    "price": _keys("input output cache_read cache_write"),
    "options": _DECODING | {"extra_body": _DECODING, OTHERS: _plain},
    "image_processor_kwargs": dict.fromkeys(
        [*TILING_SWITCHES, "min_pixels", "max_pixels", OTHERS], _plain
    ),
    "chat_template_kwargs": _keys("enable_thinking") | {OTHERS: _plain},
}


def _model(entry: Any) -> Any:
    is_function = isinstance(entry, Mapping) and entry.get("backend") == "python"
    return _kept(entry, _MODEL | ({"id": _part(registry.MODELS)} if is_function else {}))


CONFIG: Mapping[str, Shape] = {
    **_keys("seed frames"),
    **dict.fromkeys(("generators", "evaluate", "modifiers"), _NAMES),
    "dataset": _DATASET,
    "sample": _keys("size modifiable until_pct max_drop") | {"sampler": _part(registry.SAMPLERS)},
    "models": {ANY: _model},
    "rewriting": _keys("attempts max_tokens")
    | {"files": {ANY: _FILE}, "edits": _FILE, "checks": {ANY: {ANY: _plain}}},
    "controls": _list(_part(registry.CONTROLS)),
    "perturbations": _list(_part(registry.PERTURBATIONS)),
    "remedies": _list(_REMEDY),
    "verification": _keys("by model task votes rule threshold originals references partial")
    | {"checks": _keys("every minimum pass_rate")},
    "judge": _keys("model second attempts id revision") | {"kind": _part(registry.JUDGES)},
    "scoring": _keys("mode unanswered reader"),
    "analysis": _keys("maxims_by effect_pct") | {"by": _NAMES, "text_model": _keys("id revision")},
    "report": _keys("images"),
    "train": _keys("model size held_out defence epochs steps batch_size learning_rate rank")
    | _keys("held_out_way trust")
    | {"dataset": _DATASET, "samplers": _list(_part(registry.SAMPLERS))}
    | {"recipes": _NAMES, "seeds": _NAMES, "ways": _NAMES},
}


def shareable(config: Mapping[str, Any]) -> dict[str, Any]:
    """With only the listed keys, labels for plug-ins, and file names for paths."""
    return dict(_kept(config, CONFIG))


def without_private_settings(config: Mapping[str, Any]) -> dict[str, Any]:
    """With only the listed keys and options of models and plug-ins, for a bundle or a report."""
    found = {**config, "models": {name: _public(one) for name, one in config["models"].items()}}
    found |= {key: _without_options(config[key]) for key in ("dataset", "judge") if key in config}
    if dataset := (config.get("train") or {}).get("dataset"):
        found["train"] = {**config["train"], "dataset": _without_options(dataset)}
    return found


def _without_options(part: Mapping[str, Any]) -> Mapping[str, Any]:
    return {**part, "options": {OTHERS: WITHHELD}} if part.get("options") else part


def _public(model: Mapping[str, Any]) -> dict[str, Any]:
    entry = {key: value for key, value in model.items() if key in _MODEL}
    for key in (one for one in _OPTIONS if entry.get(one)):
        if (kept := _kept(entry[key], _MODEL[key])) != entry[key]:
            entry[key] = kept | {
                OTHERS: WITHHELD
            }  # Else the methods would say that there were none.
    return entry


def problems(config: Mapping[str, Any]) -> Iterator[str]:
    """What the config holds that no bundle may."""
    return _differences(config, shareable(config), "")


def _kept(value: Any, shape: Shape) -> Any:
    if value is None:
        return None
    if callable(shape):
        return shape(value)
    if not isinstance(value, Mapping):
        return None
    return {
        key: _kept(inner, shape[key if key in shape else ANY])
        for key, inner in value.items()
        if key in shape or ANY in shape
    }


def _differences(given: Any, kept: Any, key: str) -> Iterator[str]:
    if isinstance(given, Mapping) and isinstance(kept, Mapping):
        for name, inner in given.items():
            path = f"{key}.{name}".lstrip(".")
            if name in kept:
                yield from _differences(inner, kept[name], path)
            else:
                yield f"{path!r} is not a key that a bundle may set"
    elif isinstance(given, list) and isinstance(kept, list):
        for pair in zip(given, kept, strict=True):
            yield from _differences(*pair, key)
    elif given != kept:
        yield f"{key!r} may not be {given!r}"
