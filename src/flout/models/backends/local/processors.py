"""A model's processor: its tokenizer, its chat template and its settings for images."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

import transformers
from PIL import Image

from flout.config.models import TILING_SWITCHES, LocalModel
from flout.models.backends.local import layouts
from flout.models.backends.local.transformers_internals import (
    image_defaults,
    image_settings,
    processor_for_stills,
)
from flout.storage.fingerprints import read_json
from flout.storage.hashing import digest

WITH_VIDEO = {"qwen2_vl": "Qwen2VLProcessor", "qwen2_5_vl": "Qwen2_5_VLProcessor"}
PIXEL_LIMITS = {"min_pixels": "shortest_edge", "max_pixels": "longest_edge"}
"""Qwen's older names for the two parts of `size`. Where both are given, these win."""
FOR_TILES = ("min_patches", "max_patches", "min_tiles", "max_tiles", "pan_and_scan_")
"""How the names begin of the settings that do nothing unless an image is tiled."""


def load(folder: str, model_type: str, config: LocalModel) -> Any:
    is_stripped = model_type in WITH_VIDEO
    loader = (
        processor_for_stills(WITH_VIDEO[model_type]) if is_stripped else transformers.AutoProcessor
    )
    processor = loader.from_pretrained(folder)
    processor.image_processor = _for_images(folder, processor, config)
    if not getattr(processor, "chat_template", None):
        processor.chat_template = _unread_template(Path(folder))
    return processor


def _unread_template(folder: Path) -> str | None:
    """Some older processors pass over a template. One for text alone would be of no use."""
    files = ("chat_template.jinja",)
    if layouts.takes_an_image(layouts.template_in(folder, files, {})):
        return (folder / files[0]).read_text(encoding="utf-8")
    return None


def adapt(processor: Any, adapter: Path, config: LocalModel) -> dict[str, str]:
    """Take over what an adapter's folder has of its own. Gives a hash of each part that differs.

    Trainers often save the base's files unchanged beside an adapter, which changes nothing.
    """
    own, for_text = {}, processor.tokenizer.chat_template
    template = (read_json(adapter / "chat_template.json") or {}).get("chat_template")
    if (adapter / "chat_template.jinja").exists():
        template = (adapter / "chat_template.jinja").read_text(encoding="utf-8")
    if (adapter / "tokenizer_config.json").exists():
        tokenizer = transformers.AutoTokenizer.from_pretrained(adapter)
        template = template or tokenizer.chat_template
        if (found := _of_tokenizer(tokenizer)) != _of_tokenizer(processor.tokenizer):
            processor.tokenizer, own["tokenizer"] = tokenizer, found
    # A tokenizer that was saved alone leaves its own template, which may know no images.
    if template and template not in (processor.chat_template, for_text):
        processor.chat_template, own["chat_template"] = template, digest(template)
    in_one_file = read_json(adapter / "processor_config.json") or {}
    if "image_processor" in in_one_file or (adapter / "preprocessor_config.json").exists():
        images = _for_images(str(adapter), processor, config)
        if (found := _of_images(images)) != _of_images(processor.image_processor):
            processor.image_processor, own["images"] = images, found
    return own


def _of_tokenizer(tokenizer: Any) -> str:
    added = {n: [one.content, one.special] for n, one in tokenizer.added_tokens_decoder.items()}
    return digest(tokenizer.get_vocab(), added, tokenizer.eos_token, tokenizer.encode("A b, 12."))


def _of_images(images: Any) -> str:
    settings = images.to_dict()
    return digest({name: settings.get(name) for name in images.valid_kwargs.__annotations__})


def library_for(processor: Any) -> str:
    """Left to itself, transformers resizes with torchvision wherever that happens to be installed.

    So `auto` is Pillow, unless the model's processor cannot work without torchvision anyway.
    """
    is_fuyu = type(processor).__name__ == "FuyuProcessor"
    return "torchvision" if is_fuyu or hasattr(processor, "video_processor") else "pil"


def _for_images(folder: str, processor: Any, config: LocalModel) -> Any:
    kind, wanted = config.image_processor, config.image_processor_kwargs
    if kind == "auto":
        kind = library_for(processor)
    # A copy, since Qwen's writes the checkpoint's limits into the `size` that it is given.
    images, unused = transformers.AutoImageProcessor.from_pretrained(
        folder, backend=kind, return_unused_kwargs=True, **deepcopy(wanted)
    )
    if config.image_processor != "auto" and images.backend != kind:
        raise ValueError(f"`image_processor: {kind}` is not installed, or does not exist for it")
    if unknown := sorted(unused.keys() & wanted.keys()):
        raise ValueError(f"its image processor has no setting {', '.join(unknown)}")
    if "size" in wanted and wanted.keys() & PIXEL_LIMITS:
        raise ValueError("`image_processor_kwargs` takes either `size` or limits on the pixels")
    return images


def overruled(processor: Any, config: LocalModel) -> dict[str, Any]:
    """Those of `image_processor_kwargs` that hold only if they are given anew in every call."""
    wanted, held = config.image_processor_kwargs, image_defaults(processor)
    if isinstance(wanted.get("size"), Mapping):
        with suppress(TypeError):
            held.setdefault("size", dict(processor.image_processor.size))
    return {
        name: deepcopy(value)
        for name, value in wanted.items()
        if name not in TILING_SWITCHES and held.get(name, value) != value
    }


def switches(processor: Any, config: LocalModel) -> dict[str, bool]:
    """Those for tiling that the processor has, each as it stands unless `tiling` moves it."""
    given = image_defaults(processor) | config.image_processor_kwargs
    return {
        name: bool(given.get(name, getattr(processor.image_processor, name)))
        for name in TILING_SWITCHES
        if hasattr(processor.image_processor, name) and name in image_settings(processor)
    }


def needing_tiles(processor: Any, config: LocalModel) -> list[str]:
    """Those of `image_processor_kwargs` that would do nothing without tiling."""
    if not switches(processor, config):
        return []
    # SmolVLM's `size` is that of the image which is then cut into tiles of `max_image_size`.
    names = (
        (*FOR_TILES, "size") if hasattr(processor.image_processor, "max_image_size") else FOR_TILES
    )
    return sorted(one for one in config.image_processor_kwargs if one.startswith(names))


def image_options(processor: Any, config: LocalModel, is_tiled: bool) -> dict[str, Any]:
    """For every call of the processor."""
    return overruled(processor, config) | dict.fromkeys(switches(processor, config), is_tiled)


def of_one_text(images: Sequence[Image.Image]) -> list[Any]:
    """To some processors, a flat list of several is one image for each of several texts."""
    return [list(images)] if images[1:] else list(images)


def ordinary_image() -> Image.Image:
    return Image.new("RGB", (640, 480), "gray")
