"""Warm starts. Most jobs take less time than importing their modules does.

So local jobs are forked from a server that has those imported. It lives for one run, and holds no
data and no plug-in, so a job behaves as in a fresh Python, which it gets without the server.
"""

import atexit
import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
ADDRESS = Path(tempfile.gettempdir(), f"flout-{uuid.uuid4().hex[:16]}", "jobs")


def is_possible() -> bool:
    """Elsewhere, forking a process with these libraries is not safe."""
    return sys.platform == "linux" and not os.getenv("FLOUT_COLD_START")


def shell_function() -> str:
    command = shlex.join([sys.executable, "-I", "-S", str(HERE / "client.py"), str(ADDRESS)])
    return f'python() {{ {command} "$@"; }}; '


def expect(needs: Mapping[str, list[str]], later: Iterable[str] = ()) -> None:
    """Have the server import what a script `needs` before its job, and `later` while none waits.

    Those may also be kinds of work, which stand for their `LIBRARIES` in the server.
    """
    if (server := _server()) and server.stdin:
        with suppress(OSError):
            server.stdin.write(json.dumps([needs, list(later)]).encode() + b"\n")
            server.stdin.flush()


@cache
def _server() -> "subprocess.Popen[bytes] | None":
    """It ends with this process, when its standard input closes."""
    with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
        ADDRESS.parent.mkdir(mode=0o700)
        atexit.register(shutil.rmtree, ADDRESS.parent, ignore_errors=True)
        listener.bind(str(ADDRESS))
        listener.listen(256)
        server = subprocess.Popen(
            [sys.executable, "-P", HERE / "server.py", str(listener.fileno())],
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
        return server
    return None
