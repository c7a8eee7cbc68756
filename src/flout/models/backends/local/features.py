"""Encoded images on disk, so that a model which rewrites and then answers encodes each once."""

import json
import math
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from PIL.Image import Image
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch.utils import _pytree as pytree

from flout.data.images import ImageRef
from flout.errors import ModelError
from flout.storage.atomic import write_atomically
from flout.storage.hashing import digest

FORMAT = f"2, transformers {version('transformers')}"
"""A file of another format is made anew. What an encoder gives can change with that library."""

_sizes: dict[Path, int] = {}
"""Of each cache, as this process found it and has added to it."""


@dataclass(frozen=True)
class Start:
    """A conversation up to its last image. Wordings that have the same one share its work."""

    images: tuple[ImageRef, ...] = field(compare=False)
    hashes: tuple[str, ...]
    text: str
    """As the chat template writes it. It is empty where only the images are shared."""
    example: str = field(compare=False)
    """A whole prompt that begins so."""

    @classmethod
    def of(cls, images: Sequence[ImageRef], text: str = "", example: str = "") -> Self:
        return cls(tuple(images), tuple(one.sha256 for one in images), text, example)


class UnfitImage(ModelError):
    """One that this model's processor refuses, such as a strip of 1000 by 4 pixels."""

    def __init__(self, images: Sequence[ImageRef], cause: Exception) -> None:
        paths = " with ".join(one.path for one in images)
        super().__init__(f"The model cannot take the image {paths}: {cause}")
        self.hashes = Start.of(images).hashes


class Shown(NamedTuple):
    """A start as far as the processor alone can take it, which any thread may do."""

    start: Start
    seen: Any = None
    """What the decoder has of its images so far."""
    inputs: Any = None


class Flat(NamedTuple):
    """Nested tensors and numbers, from which any number of copies can be made."""

    names: list[str]
    """For each leaf, the outermost field that holds it."""
    leaves: list[Any]
    form: Any

    @classmethod
    def of(cls, value: Any) -> Self:
        found, form = pytree.tree_flatten_with_path(value)
        names = [str(getattr(path[0], "key", "")) if path else "" for path, _ in found]
        return cls(names, [leaf for _, leaf in found], form)

    def value(self) -> Any:
        return pytree.tree_unflatten(self.leaves, self.form)

    def to(self, device: torch.device) -> Self:
        return self._replace(leaves=[moved(one, device) for one in self.leaves])

    def without(self, is_spare: Callable[[str, Sequence[str]], bool]) -> Self:
        """Of the tensors in spare fields, only the shapes are kept."""
        return self._replace(
            leaves=[
                _blank(one.shape, one.dtype, one.device)
                if torch.is_tensor(one) and is_spare(name, self.names)
                else one
                for name, one in zip(self.names, self.leaves, strict=True)
            ]
        )


def _blank(shape: Sequence[int], dtype: torch.dtype, device: torch.device | str) -> torch.Tensor:
    """It takes no memory. A model that did compute with it would give no reply, not a wrong one."""
    value = torch.nan if dtype.is_floating_point else 0
    return torch.full((), value, dtype=dtype, device=device).expand(*shape)


def _is_blank(value: torch.Tensor) -> bool:
    return value.numel() > 1 and value.untyped_storage().nbytes() == value.element_size()


def moved(value: Any, device: torch.device, dtype: torch.dtype | None = None) -> Any:
    """`dtype` is for fractions only."""
    if type(value) in (list, tuple):
        return type(value)(moved(one, device, dtype) for one in value)
    if not torch.is_tensor(value):
        return value
    dtype = dtype if dtype and value.is_floating_point() else value.dtype
    if _is_blank(value):
        return value[(0,) * value.dim()].to(device, dtype).expand(value.shape)
    return value.to(device, dtype)


def processed(
    images: Sequence[ImageRef],
    process: Callable[[list[Image]], Any],
    pixels: list[Image] | None = None,
) -> Any:
    pixels = pixels or [one.open() for one in images]
    try:
        return process(pixels)
    except (ValueError, ZeroDivisionError) as error:
        raise UnfitImage(images, error) from error


def stored(images: Sequence[ImageRef], folder: Path | None) -> dict[str, list[Flat]]:
    """`folder` belongs to one model identity. Any file in it can be lost without harm."""

    def leaf(one: Any) -> Any:
        if not isinstance(one, dict):
            return one
        return tensors[one["name"]].expand(one["shape"])

    if folder is None or not images:
        return {}
    unreadable = (OSError, SafetensorError, ValueError, LookupError, NotImplementedError)
    with suppress(*unreadable), safe_open(path_of(images, folder), "pt") as file:
        # Copies, since the file may be replaced while they are in use.
        tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        notes = file.metadata() or {}
        if notes["format"] == FORMAT and notes["checksum"] == _checksum(tensors, notes["parts"]):
            return {
                part: [
                    Flat(names, list(map(leaf, leaves)), pytree.treespec_loads(form))
                    for names, leaves, form in flats
                ]
                for part, flats in json.loads(notes["parts"]).items()
            }
    return {}


def store(
    images: Sequence[ImageRef],
    parts: Mapping[str, Sequence[Flat]],
    folder: Path | None,
    limit_mb: int | None,
) -> None:
    if folder is None or not images or not (content := _as_file(parts)):
        return
    # A full cache keeps what it has: jobs pass over the images in order, so evicting the oldest
    # would always evict the next that is needed.
    if (size := _size(folder.parent) + len(content)) <= (
        math.inf if limit_mb is None else limit_mb * 1e6
    ):
        write_atomically(content, path_of(images, folder))
        _sizes[folder.parent] = size


def _as_file(parts: Mapping[str, Sequence[Flat]]) -> bytes | None:
    """None if they hold anything but tensors and what JSON has."""
    tensors: dict[str, torch.Tensor] = {}

    def described(value: Any) -> dict[str, Any]:
        if not torch.is_tensor(value):
            raise TypeError
        kept = value[(0,) * value.dim()] if _is_blank(value) else value
        tensors[name := str(len(tensors))] = kept.to("cpu", copy=True).contiguous()
        return {"name": name, "shape": list(value.shape)}

    with suppress(TypeError, NotImplementedError):
        forms = {
            part: [(one.names, one.leaves, pytree.treespec_dumps(one.form)) for one in flats]
            for part, flats in parts.items()
        }
        text = json.dumps(forms, default=described)
        notes = {"format": FORMAT, "parts": text, "checksum": _checksum(tensors, text)}
        return save(tensors, notes)
    return None


def _checksum(tensors: Mapping[str, torch.Tensor], text: str) -> str:
    """Damaged numbers would give wrong replies, and those would be stored for good."""
    found = zlib.crc32(text.encode())
    for name in sorted(tensors):
        found = zlib.crc32(tensors[name].detach().reshape(-1).view(torch.uint8).numpy().data, found)
    return str(found)


def path_of(images: Sequence[ImageRef], folder: Path) -> Path:
    """Several images have one file: LLaVA-OneVision, for one, encodes an image alone otherwise."""
    hashes = [one.sha256 for one in images]
    return folder / f"{digest(hashes) if hashes[1:] else hashes[0]}.safetensors"


def _size(cache: Path) -> int:
    if cache not in _sizes:
        _sizes[cache] = sum(path.stat().st_size for path in cache.glob("*/*.safetensors"))
    return _sizes[cache]
