"""What a command takes, with every process that it starts. On Linux."""

import ctypes
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PR_SET_CHILD_SUBREAPER = 36


class Taken(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float
    """Of the largest process. It is at least the caller's, so the caller has to stay small."""


def taken_by(command: Sequence[str | Path], environment: Mapping[str, str]) -> Taken:
    """The caller may have no other child. A command that fails ends the benchmark."""
    # The server of warm starts outlives Snakemake by a moment, and then becomes our child.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with tempfile.TemporaryDirectory() as notes, tempfile.TemporaryFile() as output:
        variables = os.environ | environment | {"PROCESS_TREE_NOTES": notes}
        paths = [str(Path(__file__).parent), variables.get("PYTHONPATH")]
        variables["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        variables.pop("PYTHONDONTWRITEBYTECODE", None)
        started = time.perf_counter()
        process = subprocess.Popen(command, env=variables, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode, usages = time.perf_counter() - started, status, [usage]
        if status:
            output.seek(0)
            sys.exit(output.read().decode())
        with suppress(ChildProcessError):
            while True:
                usages.append(os.wait3(0)[2])
        used = [(one.ru_utime + one.ru_stime, one.ru_maxrss) for one in usages]
        used += [tuple(map(float, one.read_text().split())) for one in Path(notes).iterdir()]
    return Taken(seconds, sum(cpu for cpu, _ in used), max(peak for _, peak in used) / 1024)
