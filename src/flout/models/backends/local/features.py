"""Encoded images on disk, so that a model which rewrites and then answers encodes each once."""

import math
from collections.abc import Callable
from pathlib import Path

import torch
from PIL.Image import Image
from safetensors import SafetensorError
from safetensors.torch import load, save

from flout.data.images import ImageRef
from flout.storage.atomic import write_atomically

Features = dict[str, torch.Tensor]


_sizes: dict[Path, int] = {}
"""Of each cache, as this process found it and has added to it."""


def encoded(
    image: ImageRef,
    encode: Callable[[Image], Features],
    folder: Path | None,
    limit_mb: int | None = None,
) -> Features:
    """`folder` belongs to one model identity. Any file in it can be lost without harm."""
    if folder is None:
        return encode(image.open())
    path = folder / f"{image.sha256}.safetensors"
    try:
        return load(path.read_bytes())
    except (OSError, SafetensorError):
        features = encode(image.open())
    content = save({name: one.contiguous().cpu() for name, one in features.items()})
    # A full cache keeps what it has: jobs pass over the images in order, so evicting the oldest
    # would always evict the next that is needed.
    if (size := _size(folder.parent) + len(content)) <= (
        math.inf if limit_mb is None else limit_mb * 1e6
    ):
        write_atomically(content, path)
        _sizes[folder.parent] = size
    return features


def _size(cache: Path) -> int:
    if cache not in _sizes:
        _sizes[cache] = sum(path.stat().st_size for path in cache.glob("*/*.safetensors"))
    return _sizes[cache]
