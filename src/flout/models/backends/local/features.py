"""Encoded images on disk, so that a model which rewrites and then answers encodes each once."""

import uuid
from collections.abc import Callable
from pathlib import Path

import torch
from PIL.Image import Image
from safetensors import SafetensorError
from safetensors.torch import load, save

from flout.images import ImageRef


def encoded(
    image: ImageRef, encode: Callable[[Image], torch.Tensor], folder: Path | None
) -> torch.Tensor:
    """`folder` belongs to one model identity. Any file in it can be lost without harm."""
    if folder is None:
        return encode(image.open())
    path = folder / f"{image.sha256}.safetensors"
    try:
        return load(path.read_bytes())["features"]
    except (OSError, SafetensorError):
        features = encode(image.open())
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f".{uuid.uuid4().hex}"
    draft.write_bytes(save({"features": features.contiguous().cpu()}))
    draft.replace(path)
    return features
