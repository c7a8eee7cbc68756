"""Encoded images on disk, so that a model which rewrites and then answers encodes each once."""

from collections.abc import Callable
from pathlib import Path

import torch
from PIL.Image import Image
from safetensors import SafetensorError
from safetensors.torch import load, save

from flout.data.images import ImageRef
from flout.storage.atomic import write_atomically

Features = dict[str, torch.Tensor]


def encoded(image: ImageRef, encode: Callable[[Image], Features], folder: Path | None) -> Features:
    """`folder` belongs to one model identity. Any file in it can be lost without harm."""
    if folder is None:
        return encode(image.open())
    path = folder / f"{image.sha256}.safetensors"
    try:
        return load(path.read_bytes())
    except (OSError, SafetensorError):
        features = encode(image.open())
    write_atomically(save({name: one.contiguous().cpu() for name, one in features.items()}), path)
    return features
