"""Writing a file that other processes may be reading or writing too."""

import uuid
from pathlib import Path


def write_atomically(content: bytes, path: Path) -> None:
    """A reader finds the old file or the whole new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}")
    draft.write_bytes(content)
    draft.replace(path)
