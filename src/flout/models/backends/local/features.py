"""Encoded images on disk, so that a model which rewrites and then answers encodes each once."""

import math
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import torch
from PIL.Image import Image
from safetensors import SafetensorError
from safetensors.torch import load, save

from flout.data.images import ImageRef
from flout.errors import ModelError
from flout.storage.atomic import write_atomically

Features = dict[str, torch.Tensor]


_sizes: dict[Path, int] = {}
"""Of each cache, as this process found it and has added to it."""


class UnfitImage(ModelError):
    """One that this model's processor refuses, such as a strip of 1000 by 4 pixels."""

    def __init__(self, image: ImageRef, cause: Exception) -> None:
        super().__init__(f"The model cannot take the image {image.path}: {cause}")
        self.image = image


class Shown(NamedTuple):
    """An image as far as the processor alone can take it, which any thread may do."""

    image: ImageRef | None
    stored: Features | None = None
    inputs: Any = None
    """For the image encoder, unless its features are stored."""


def read(image: ImageRef, process: Callable[[Image], Any], folder: Path | None) -> Shown:
    """`folder` belongs to one model identity. Any file in it can be lost without harm."""
    if folder is not None:
        with suppress(OSError, SafetensorError):
            return Shown(image, stored=load(path_of(image, folder).read_bytes()))
    return Shown(image, inputs=processed(image, process))


def processed(image: ImageRef, process: Callable[[Image], Any]) -> Any:
    pixels = image.open()
    try:
        return process(pixels)
    except (ValueError, ZeroDivisionError) as error:
        raise UnfitImage(image, error) from error


def features_of(
    shown: Shown, encode: Callable[[Any], Features], folder: Path | None, limit_mb: int | None
) -> Features:
    if shown.stored is not None:
        return shown.stored
    features = encode(shown.inputs)
    if folder is None or shown.image is None:
        return features
    content = save({name: one.contiguous().cpu() for name, one in features.items()})
    # A full cache keeps what it has: jobs pass over the images in order, so evicting the oldest
    # would always evict the next that is needed.
    if (size := _size(folder.parent) + len(content)) <= (
        math.inf if limit_mb is None else limit_mb * 1e6
    ):
        write_atomically(content, path_of(shown.image, folder))
        _sizes[folder.parent] = size
    return features


def path_of(image: ImageRef, folder: Path) -> Path:
    return folder / f"{image.sha256}.safetensors"


def _size(cache: Path) -> int:
    if cache not in _sizes:
        _sizes[cache] = sum(path.stat().st_size for path in cache.glob("*/*.safetensors"))
    return _sizes[cache]
