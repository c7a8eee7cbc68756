"""Stands in for `python SCRIPT ...`: hands the job to the server, and ends as the job does."""

import json
import os
import signal
import socket
import sys

KILLED = 137


def main(address: str, *command: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The job gets it too, and may want to finish.
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(address)
            socket.send_fds(connection, [b"."], [1, 2])
            job = {"command": command, "directory": os.getcwd(), "environment": dict(os.environ)}  # noqa: PTH109
            connection.sendall(json.dumps(job).encode() + b"\n")
            has_started = bool(connection.recv(1))
        except OSError:
            has_started = False
        if has_started:
            sys.exit(next(iter(connection.recv(1)), KILLED))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execv(sys.executable, [sys.executable, *command])


if __name__ == "__main__":
    main(*sys.argv[1:])
