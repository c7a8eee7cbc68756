"""Stopping a run from outside."""

import signal
import subprocess
from contextlib import suppress
from typing import Any

import psutil


def interrupt(process: "subprocess.Popen[Any]") -> None:
    """As Ctrl-C in its terminal would: Snakemake and each of its jobs get the signal."""
    with suppress(psutil.NoSuchProcess):
        for one in [*psutil.Process(process.pid).children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                one.send_signal(signal.SIGINT)
