"""Forks a process for each job, after importing the libraries that earlier jobs needed."""

import gc
import json
import os
import runpy
import select
import signal
import socket
import sys
import threading
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path

ALWAYS = ("pandas", "pandera.pandas", "pyarrow.parquet", "pydantic.main", "yaml")
ONCE_USED = ["scipy.stats", "textblob.en"]
# A GPU's driver does not survive a fork, and importing these may start it.
if not any(Path("/dev", name).exists() for name in ("nvidiactl", "kfd", "dxg")):
    ONCE_USED += ["torch", "transformers.modeling_utils", "transformers.processing_utils"]
    ONCE_USED += ["transformers.models.auto.processing_auto", "sentence_transformers"]


def serve(listener: socket.socket) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    gc.disable()
    wanted, (reports, report) = list(ALWAYS), os.pipe()
    while 0 not in (ready := select.select([0, reports, listener.fileno()], [], [])[0]):
        if reports in ready:
            wanted += os.read(reports, 2**16).decode().split()
            continue
        while wanted:
            import_module(wanted.pop(0))
        gc.freeze()
        connection = listener.accept()[0]
        if os.fork() == 0:
            listener.close()
            try:
                run(connection, report)
            finally:
                os._exit(0)
        connection.close()


def run(connection: socket.socket, report: int) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    gc.enable()
    for target, descriptor in enumerate(socket.recv_fds(connection, 1, 2)[1], start=1):
        os.dup2(descriptor, target)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    job = json.loads(connection.makefile("rb").readline())
    os.chdir(job["directory"])
    os.environ.clear()
    os.environ.update(job["environment"])
    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(int(os.getenv("OMP_NUM_THREADS", 1)))
    connection.sendall(b".")
    threading.Thread(target=_end_with_client, args=[connection], daemon=True).start()
    sys.argv, status = job["command"], 0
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
