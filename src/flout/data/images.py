"""Images: identified by their bytes, and shown to a model upright and in RGB."""

import hashlib
import io
import logging
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from flout import limits
from flout.errors import DataError, listing, passed_over
from flout.progress import Progress

log = logging.getLogger(__name__)

THREADS = 3
_TOO_DARK = (
    "16-bit images that a model would see as nearly black, as with 12-bit values (stretch them to "
    "the full range, or save them with 8 bits)"
)
Image.MAX_IMAGE_PIXELS = None  # `decode` applies a lower limit, with a plainer message.


@dataclass(frozen=True)
class ImageRef:
    path: str
    sha256: str

    def read(self) -> bytes:
        """The bytes that were hashed. A reply to other pixels must not be stored under the hash."""
        try:
            content = Path(self.path).read_bytes()
        except OSError as error:
            raise DataError(f"Cannot read the image {self.path}: {error.strerror}.") from error
        if hashlib.sha256(content).hexdigest() != self.sha256:
            raise DataError(f"The image {self.path} changed during the run. Run again.")
        return content

    def open(self) -> Image.Image:
        return decode(self.read())


def images_of(question: Any) -> tuple[ImageRef, ...]:
    """Those of a sample's row, in order. `<image 2>` in its text stands for the second."""
    paths = [question.image, *question.more_images]
    return tuple(map(ImageRef, paths, [question.image_sha256, *question.more_images_sha256]))


def paths_in(questions: Any) -> list[str]:
    """Of all the images of a table of questions, each once."""
    more = (path for paths in questions["more_images"] for path in paths)
    return list(dict.fromkeys([*questions["image"], *more]))


def decode(content: bytes) -> Image.Image:
    with Image.open(io.BytesIO(content)) as stored:
        if stored.width * stored.height > limits.PIXELS:
            raise ValueError(
                f"{stored.width} x {stored.height} pixels; the limit is {limits.PIXELS:,}"
            )
        image = ImageOps.exif_transpose(stored)
    if image.mode.startswith(("I", "F")):
        image = _to_eight_bits(image)
    if image.has_transparency_data:
        # Dropping the alpha channel would reveal whatever colour the hidden pixels have.
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def _to_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips at 255, which turns a 16-bit photograph white."""
    values = np.nan_to_num(np.asarray(image, dtype=np.float64))
    if image.mode.startswith("I;16"):
        low, high = 0.0, 65535.0
    else:  # 32-bit modes have no fixed white.
        low, high = min(values.min(), 0.0), max(values.max(), 1.0)
    return Image.fromarray(np.round((values - low) / (high - low) * 255).astype(np.uint8))


def check(paths: Iterable[str]) -> dict[str, str]:
    """Decode every image and return its hash. One error names all that cannot be used."""
    distinct = sorted(set(paths))
    progress = Progress("checking images", len(distinct))
    hashes, problems, dark = {}, [], []
    with ThreadPoolExecutor(THREADS) as pool:
        for path, found in zip(distinct, pool.map(_hash_or_fault, distinct), strict=True):
            if isinstance(found, tuple):
                hashes[path], is_dark = found
                dark += [path] if is_dark else []
            else:
                problems.append(f"{path}: {found}")
            progress.advance()
    for note in passed_over(_TOO_DARK, dark):
        log.warning("%s", note)
    if problems:
        raise DataError(listing(f"{len(problems)} sampled image(s) cannot be used", problems))
    return hashes


def _hash_or_fault(path: str) -> tuple[str, bool] | DataError:
    """The hash, and whether the image is too dark for its depth."""
    try:
        content = Path(path).read_bytes()
        image = decode(content)
    except FileNotFoundError:
        return DataError("missing")
    except UnidentifiedImageError:
        if content[4:8] == b"ftyp" and content[8:11] in (b"hei", b"hev", b"mif", b"msf"):
            return DataError("a HEIC image, which flout does not read; convert it to JPEG or PNG")
        return DataError("not an image")
    except (OSError, ValueError, SyntaxError) as error:
        return DataError(f"unreadable ({error})")
    return hashlib.sha256(content).hexdigest(), _has_16_bits(content) and np.asarray(
        image
    ).max() <= 64


def _has_16_bits(content: bytes) -> bool:
    with Image.open(io.BytesIO(content)) as stored:
        # Pillow has no mode for 16-bit colour, so only the layout on disk tells.
        return ";16" in f"{stored.mode}{[tile.args for tile in stored.tile[:1]]}"
