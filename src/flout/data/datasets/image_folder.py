"""Finding an image in a folder by its name, or by the id that a data set gives in place of one."""

import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from PIL import Image

from flout.errors import DataError


class ImageFolder:
    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise DataError(f"dataset.images: {folder} is not a folder.")
        self._folder = folder

    def name_of(self, image: str) -> str:
        """`9` may stand for 9.jpg, 000000000009.jpg or COCO_val2014_000000000009.jpg."""
        if (self._folder / image).exists():
            return image
        found = self._by_id.get(image) or self._by_id.get(f"#{image.lstrip('0')}", [image])
        if len(found) > 1:
            raise ValueError(f"the image '{image}' could be {found[0]} or {found[1]}")
        return found[0]

    @cached_property
    def _by_id(self) -> dict[str, list[str]]:
        found, endings = defaultdict(list), Image.registered_extensions()
        for path in sorted(self._folder.glob("[!.]*")):
            if path.suffix.lower() in endings:
                found[path.stem].append(path.name)
                if number := re.search(r"(?:^|_)(\d+)$", path.stem):
                    found[f"#{number[1].lstrip('0')}"].append(path.name)
        return found
