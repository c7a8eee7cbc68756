"""Locks on files. The system lets go of one when its process ends, even by `kill -9`."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from flout.errors import writing_to


@contextmanager
def holding(path: Path) -> Iterator[bool]:
    """Gives whether it is held: the file systems of some clusters have no locks."""
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("ab")
    with file:
        is_locked = False
        with suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX)
            is_locked = True
        yield is_locked


def is_held(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True
    return False
