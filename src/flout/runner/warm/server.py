"""Forks a process for each job, after importing the modules that jobs need."""

import gc
import json
import marshal
import os
import runpy
import select
import signal
import socket
import sys
import threading
import traceback
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

LIBRARIES = {
    "files": ["bs4", "requests"],
    "model": [
        "torch",
        "transformers.modeling_utils",
        "transformers.processing_utils",
        "transformers.models.auto.processing_auto",
    ],
    "text model": ["sentence_transformers"],
    "reading": [f"flout.scoring.rules.{one}" for one in ("yes_no", "either", "number", "open")],
    "report": ["sklearn.manifold"],
    "figures": ["matplotlib.backends.backend_pdf", "matplotlib.backends.backend_svg"],
}
# A GPU's driver does not survive a fork, and importing these may start it.
if any(Path("/dev", name).exists() for name in ("nvidiactl", "kfd", "dxg")):
    LIBRARIES |= {"model": [], "text model": []}
ONCE_USED = [name for kind, names in LIBRARIES.items() if kind != "report" for name in names]


class Job(NamedTuple):
    outputs: list[int]
    command: list[str]
    directory: str
    environment: dict[str, str]


def serve(listener: socket.socket) -> None:
    """Each line of the standard input says what to import: see `warm.expect`."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    gc.disable()
    needs, later, told = dict[str, list[str]](), list[str](), b""
    reports, report = os.pipe()
    sources = [0, reports, listener.fileno()]
    while True:
        ready = select.select(sources, [], [], 0 if later else None)[0]
        if 0 in ready:
            if not (more := os.read(0, 2**16)):
                return
            *lines, told = (told + more).split(b"\n")
            for by_script, others in map(json.loads, lines):
                needs |= by_script
                later += [name for one in others for name in LIBRARIES.get(one, [one])]
        elif reports in ready:
            _import(os.read(reports, 2**16).decode().split())
        elif ready:
            # A client that is stopped just now sends no whole job.
            with listener.accept()[0] as connection, suppress(OSError, EOFError, ValueError):
                job = _received(connection)
                _import(name for one in job.command for name in needs.get(one, ()))
                _fork(job, connection, listener, report)
        else:
            _import([later.pop(0)])


def _import(names: Iterable[str]) -> None:
    for name in names:
        with suppress(Exception):  # The job that needs it fails too, and says why.
            import_module(name)


def _received(connection: socket.socket) -> Job:
    outputs = socket.recv_fds(connection, 1, 2)[1]
    with connection.makefile("rb") as file:
        return Job(outputs, *marshal.load(file))


def _fork(job: Job, connection: socket.socket, listener: socket.socket, report: int) -> None:
    gc.freeze()
    try:
        if os.fork() == 0:
            try:
                listener.close()
                run(job, connection, report)
            finally:
                os._exit(0)
    finally:
        for descriptor in job.outputs:
            os.close(descriptor)


def run(job: Job, connection: socket.socket, report: int) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    gc.enable()
    for target, descriptor in enumerate(job.outputs, start=1):
        os.dup2(descriptor, target)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.chdir(job.directory)
    os.environ.clear()
    os.environ.update(job.environment)
    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(int(os.getenv("OMP_NUM_THREADS", 1)))
    connection.sendall(b".")
    threading.Thread(target=_end_with_client, args=[connection], daemon=True).start()
    sys.argv, status = list(job.command), 0
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as ending:
        status = int(bool(ending.code))
    except BaseException:
        traceback.print_exc()
        status = 1
    sys.stdout.flush()
    sys.stderr.flush()
    with suppress(OSError):
        os.write(report, "".join(f"{name} " for name in ONCE_USED if name in sys.modules).encode())
    connection.sendall(bytes([status]))


def _end_with_client(connection: socket.socket) -> None:
    connection.recv(1)
    os._exit(1)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
