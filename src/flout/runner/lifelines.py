"""No job goes on paying for calls once the command that started it has been killed.

The command holds a lock for as long as it lives, and the processes under it watch that lock.
"""

import json
import os
import signal
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flout.storage import locks
from flout.storage.fingerprints import SCRATCH

VARIABLE = "FLOUT_LIFELINES"
SECONDS_BETWEEN_LOOKS = 0.25


@contextmanager
def offered(directory: Path) -> Iterator[dict[str, str]]:
    """Gives the environment in which a process can watch this one, and those above it."""
    path = directory.absolute() / SCRATCH / f"running-{uuid.uuid4().hex}"
    try:
        with locks.holding(path) as is_held:
            own = [[socket.gethostname(), str(path)]] if is_held else []
            yield {VARIABLE: json.dumps([*_inherited(), *own])}
    finally:
        path.unlink(missing_ok=True)


def watch(seconds_to_finish: float | None = None) -> None:
    """Interrupt this process, as Ctrl-C would, when one above it is gone. Then end it by force."""
    # A lock that looks free from another machine may only be invisible from there.
    paths = [
        Path(path)
        for host, path in _inherited()
        if host == socket.gethostname() or _is_alive(Path(path))
    ]

    def wait() -> None:
        while all(map(_is_alive, paths)):
            time.sleep(SECONDS_BETWEEN_LOOKS)
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGUSR2)
        if seconds_to_finish is not None:
            time.sleep(seconds_to_finish)
            os._exit(1)

    if paths:
        # A signal of its own, since a shell's background jobs ignore that of Ctrl-C.
        signal.signal(signal.SIGUSR2, signal.default_int_handler)
        threading.Thread(target=wait, daemon=True).start()


def _is_alive(path: Path) -> bool:
    try:
        return locks.is_held(path)
    except OSError:  # A file system's hiccup is no reason to stop a job.
        return True


def _inherited() -> list[list[str]]:
    return list(json.loads(os.getenv(VARIABLE) or "[]"))
