"""Warm starts. Most jobs take less time than importing their libraries does.

So local jobs are forked from a server that has those imported. It holds no data and none of flout's
own code, so a job behaves as in a fresh Python, which is what it gets without the server.
"""

import atexit
import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

HERE = Path(__file__).parent
ADDRESS = Path(tempfile.gettempdir(), f"flout-{uuid.uuid4().hex[:16]}", "jobs")


def is_possible() -> bool:
    """Elsewhere, forking a process with these libraries is not safe."""
    return sys.platform == "linux" and not os.getenv("FLOUT_COLD_START")


def shell_function() -> str:
    command = shlex.join([sys.executable, "-I", "-S", str(HERE / "client.py"), str(ADDRESS)])
    return f'python() {{ {command} "$@"; }}; '


def start(expected: Iterable[str] = ()) -> None:
    """The server ends with this process, when its standard input closes.

    While no job waits, it imports the libraries of the `expected` kinds of work in its `LIBRARIES`.
    """
    with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
        ADDRESS.parent.mkdir(mode=0o700)
        atexit.register(shutil.rmtree, ADDRESS.parent, ignore_errors=True)
        listener.bind(str(ADDRESS))
        listener.listen(256)
        server = subprocess.Popen(
            [sys.executable, "-P", HERE / "server.py", str(listener.fileno()), *expected],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            # PyTorch may make its first allocation in the server: see `local/loading.py`.
            env={"THP_MEM_ALLOC_ENABLE": "1"}
            | os.environ
            | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0"},
        )
        atexit.register(server.terminate)
