"""A model's processor: its tokenizer, its chat template and its settings for images."""

from typing import Any

import transformers

from flout.config.models import TILING_SWITCHES, LocalModel
from flout.models.backends.local.transformers_internals import (
    image_defaults,
    processor_for_stills,
)

WITH_VIDEO = {"qwen2_vl": "Qwen2VLProcessor", "qwen2_5_vl": "Qwen2_5_VLProcessor"}


def load(folder: str, model_type: str, config: LocalModel) -> Any:
    """Left to itself, transformers resizes with torchvision wherever that happens to be installed.

    So `auto` is Pillow, unless the model's processor cannot load without torchvision anyway.
    """
    is_stripped = model_type in WITH_VIDEO
    loader = (
        processor_for_stills(WITH_VIDEO[model_type]) if is_stripped else transformers.AutoProcessor
    )
    processor = loader.from_pretrained(folder)
    kind = config.image_processor
    if kind == "auto":
        kind = "torchvision" if hasattr(processor, "video_processor") else "pil"
    images, unused = transformers.AutoImageProcessor.from_pretrained(
        folder, backend=kind, return_unused_kwargs=True, **config.image_processor_kwargs
    )
    if config.image_processor != "auto" and images.backend != kind:
        raise ValueError(f"`image_processor: {kind}` is not installed, or does not exist for it")
    if unknown := sorted(unused.keys() & config.image_processor_kwargs.keys()):
        raise ValueError(f"its image processor has no setting {', '.join(unknown)}")
    processor.image_processor = images
    return processor


def switches(processor: Any, config: LocalModel) -> dict[str, bool]:
    """Those for tiling that the processor has, each as it stands unless `tiling` moves it."""
    given = image_defaults(processor) | config.image_processor_kwargs
    return {
        name: bool(given.get(name, getattr(processor.image_processor, name)))
        for name in TILING_SWITCHES
        if hasattr(processor.image_processor, name)
    }
