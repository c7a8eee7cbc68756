"""Stands in for `python SCRIPT ...`: hands the job to the server, and ends as the job does.

It takes only modules that are built into Python. `json` and `socket` would double its time.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import marshal
import os
import sys

KILLED = 137


def main(address: str, *command: str) -> None:
    _signal.signal(_signal.SIGINT, _signal.SIG_IGN)  # The job gets it too, and may want to finish.
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        connection.connect(address)
        outputs = b"".join(one.to_bytes(4, sys.byteorder) for one in (1, 2))
        connection.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, outputs)])
        connection.sendall(marshal.dumps((command, os.getcwd(), dict(os.environ))))  # noqa: PTH109
        has_started = bool(connection.recv(1))
    except OSError:
        has_started = False
    if has_started:
        sys.exit(next(iter(connection.recv(1)), KILLED))
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    os.execv(sys.executable, [sys.executable, *command])


if __name__ == "__main__":
    main(*sys.argv[1:])
