"""Writing a file that other processes may be reading or writing too."""

import shutil
import uuid
from collections.abc import Mapping
from pathlib import Path

from flout.errors import writing_to


def write_atomically(content: bytes, path: Path) -> None:
    """A reader finds the old file or the whole new one, never a part."""
    draft = path.with_name(f".{uuid.uuid4().hex}")
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def copy_atomically(files: Mapping[str, Path], folder: Path) -> None:
    """Make `folder` with copies of the files under those names, unless it is there already."""
    draft = folder.with_name(f".{uuid.uuid4().hex}")
    with writing_to(folder):
        try:
            for name, source in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, draft / name)
            if not folder.exists():
                draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
