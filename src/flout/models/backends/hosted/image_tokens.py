"""The tokens that an image is billed as, after its provider has scaled it down."""

import re

from flout.config.models import HostedModel
from flout.models.backends.hosted.families import is_before
from flout.models.backends.hosted.payload import MAX_PATCHES, MAX_SIDE, Size, fitted, patches

_OPENAI_BY_PATCH = {
    r"gpt-4\.1-mini": (2048, 1536, 1.62),
    r"gpt-4\.1-nano": (2048, 1536, 2.46),
    r"o4-mini": (2048, 1536, 1.72),
    r"gpt-5-(mini|nano)": (2048, 1536, 1.2),
    r"gpt-5\.[2-4]": (2048, 2500, 1.2),
    r"gpt-5\.5": (6000, 10_000, 1.2),
}
"""The longest side, the most patches, and the tokens for each. Later models scale nothing."""
_OPENAI_BY_TILE = {
    r"gpt-4o-mini": (2833, 5667),
    r"gpt-4": (85, 170),
    r"gpt-5(\.1)?(?![.\d])": (70, 140),
    r"o[13]\b": (75, 150),
}
"""The tokens for an image, and for each of its tiles."""
_GEMINI_BY_RESOLUTION = {"LOW": 280, "MEDIUM": 560}
_GEMINI_USUAL, _GEMINI_TILE = 1120, 258
_SERVED_PATCHES = 16_384
"""Qwen's limit, which is about the highest among open models."""


def count(config: HostedModel, size: Size) -> float:
    """A gateway serves the providers' models too, so the name counts as well as the backend."""
    name = config.id.lower().rpartition("/")[2]
    if config.api == "anthropic" or name.startswith("claude"):
        side, most = (1568, 1568) if is_before("claude", (4, 7), name) else (2576, 4784)
        return patches(fitted(size, side, most, 28), 28)
    if config.api == "gemini" or name.startswith("gemini"):
        return _gemini(config, name, size)
    if config.api == "openai" or re.match(r"gpt-\d|o\d\b", name):
        return _openai(name, size)
    return patches(fitted(size, MAX_SIDE, _SERVED_PATCHES, 28), 28)


def _openai(name: str, size: Size) -> float:
    for pattern, (side, most, each) in _OPENAI_BY_PATCH.items():
        if re.match(pattern, name):
            return patches(fitted(size, side, most, 32), 32) * each
    for pattern, (base, each) in _OPENAI_BY_TILE.items():
        if re.match(pattern, name):
            scale = min(1, 2048 / max(size), 768 / min(size))
            width, height = (max(1, round(side * scale)) for side in size)
            return base + each * patches((width, height), 512)
    return patches(fitted(size, MAX_SIDE, MAX_PATCHES, 32), 32) * 1.2


def _gemini(config: HostedModel, name: str, size: Size) -> float:
    if is_before("gemini", (3, 0), name):
        tiles = 1 if max(size) <= 384 else patches(size, min(max(min(size) / 1.5, 256), 768))
        return _GEMINI_TILE * tiles
    asked = config.options.get("media_resolution") or config.options.get("mediaResolution")
    return _GEMINI_BY_RESOLUTION.get(str(asked).upper().rpartition("_")[2], _GEMINI_USUAL)
