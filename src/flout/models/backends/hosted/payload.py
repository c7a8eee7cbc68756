"""An image in a form that every provider takes, showing what a local model would see."""

import base64
import io
import math
from dataclasses import dataclass
from functools import cache, cached_property

from PIL import ExifTags, Image

from flout.data import images

MAX_BYTES = 3_500_000
MAX_SIDE = 8000
MAX_PATCHES, PATCH = 30_000, 32
"""Within the tightest limits of the three providers, also after base64."""
Size = tuple[int, int]


@dataclass
class Payload:
    content: bytes
    media_type: str
    is_reused: bool = False
    """Whether further requests about it follow at once, which makes it worth caching."""

    @cached_property
    def base64(self) -> str:
        return base64.b64encode(self.content).decode()

    @cached_property
    def size(self) -> Size:
        with Image.open(io.BytesIO(self.content)) as image:
            return image.size

    @property
    def url(self) -> str:
        return f"data:{self.media_type};base64,{self.base64}"


def payload(image: images.ImageRef) -> Payload:
    """The file's own bytes if they are plain; else its upright RGB pixels, lossless if they fit."""
    content = image.read()
    with Image.open(io.BytesIO(content)) as stored:
        if (
            stored.format in ("JPEG", "PNG")
            and stored.mode == "RGB"
            and not stored.has_transparency_data
            and stored.getexif().get(ExifTags.Base.Orientation, 1) == 1
            and len(content) <= MAX_BYTES
            and sent_size(stored.size) == stored.size
        ):
            return Payload(content, f"image/{stored.format.lower()}")
    pixels = images.decode(content)
    pixels.info.clear()  # A CMYK or grey colour profile no longer describes these pixels.
    if (size := sent_size(pixels.size)) != pixels.size:
        pixels = pixels.resize(size, reducing_gap=2)
    if len(lossless := _saved(pixels, "PNG")) <= MAX_BYTES:
        return Payload(lossless, "image/png")
    while len(lossy := _saved(pixels, "JPEG")) > MAX_BYTES:
        pixels.thumbnail((max(pixels.size) * 3 // 4,) * 2)
    return Payload(lossy, "image/jpeg")


def sent_size(size: Size) -> Size:
    return fitted(size, MAX_SIDE, MAX_PATCHES, PATCH)


@cache
def fitted(size: Size, most_side: int, most_patches: int, patch: int) -> Size:
    """The largest size of the same shape that keeps to both limits, and is no larger."""
    for longest in range(min(max(size), most_side), 1, -1):
        width, height = (max(1, round(side * longest / max(size))) for side in size)
        if patches((width, height), patch) <= most_patches:
            return width, height
    return 1, 1


def patches(size: Size, patch: float) -> int:
    return math.ceil(size[0] / patch) * math.ceil(size[1] / patch)


def _saved(pixels: Image.Image, form: str) -> bytes:
    file = io.BytesIO()
    pixels.save(file, form, quality=92, compress_level=1)
    return file.getvalue()
