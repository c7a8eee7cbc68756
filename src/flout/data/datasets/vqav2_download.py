"""VQA v2's official archives, and the COCO photographs one by one."""

import logging
import zlib
from collections.abc import Collection
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from flout import limits
from flout.config.datasets import VqaV2
from flout.data.downloads import download, download_all
from flout.data.images import decode
from flout.errors import DataError
from flout.storage.hashing import file_digest

log = logging.getLogger(__name__)

SHA256 = {
    "val2014": {
        "questions": "e71f6c5c3e97a51d050f28243e262b28cd0c48d11a6b4632d769d30d3f93222a",
        "annotations": "0caae7c8d1dafd852727f5ac046bc1efca9b72026bd6ffa34fc489f3a7b3291e",
    }
}


def archives(config: VqaV2) -> list[Path]:
    """The questions and the annotations."""
    hashes, paths = SHA256.get(config.split, {}) | config.sha256, []
    for part in ("questions", "annotations"):
        name = f"v2_{part.title()}_{config.split.removesuffix('2014').title()}_mscoco.zip"
        paths.append(path := config.folder / name)
        download(f"{config.url}/{name}", path, hashes.get(part), check=unpacked)
        if part not in hashes:
            log.warning(
                "Warning: flout knows no hash of %s. To pin it, set `dataset.sha256.%s: %s`.",
                *(name, part, file_digest(path)),
            )
    return paths


def unpacked(path: Path) -> bytes:
    """The archive's one JSON file. Nothing is written to disk."""
    try:
        with ZipFile(path) as archive:
            limits.check_archive(archive, path)
            names = [name for name in archive.namelist() if Path(name).match("[!.]*.json")]
            if len(names) != 1:
                raise DataError(f"{path} should hold one JSON file, and holds {len(names)}.")
            return archive.read(names[0])
    except (OSError, BadZipFile, zlib.error) as error:
        raise DataError(f"{path} is not a readable zip archive: {error}") from None


def images(config: VqaV2, paths: Collection[str]) -> None:
    targets = {
        f"{config.images_url}/{path.relative_to(config.folder).as_posix()}": path
        for path in map(Path, paths)
    }
    download_all("images", targets, check=lambda path: decode(path.read_bytes()))
