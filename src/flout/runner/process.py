"""Snakemake in a process of its own: following it, stopping it, and saying why it failed."""

import os
import signal
import subprocess
import threading
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import rmtree

import psutil

from flout.errors import writing_to
from flout.runner import events, lifelines
from flout.runner.locations import RUN_LOG, SNAKEMAKE
from flout.storage.fingerprints import SCRATCH

SECONDS_BETWEEN_LOOKS, SHOWN_LINES = 0.1, 20


class Run:
    def __init__(self, process: "subprocess.Popen[bytes]", inbox: events.Inbox, log: Path) -> None:
        self._process, self._inbox, self.log = process, inbox, log
        self._seen: list[events.Event] = []

    def follow(self) -> Iterator[events.Event]:
        """Each event as it comes, until the run has ended."""
        # Waiting with a time limit would poll, and notice the end late.
        (waiter := threading.Thread(target=self._process.wait, daemon=True)).start()
        while True:
            waiter.join(SECONDS_BETWEEN_LOOKS)
            has_ended = self._process.returncode is not None
            self._seen += (new := list(self._inbox.new()))
            yield from new
            if has_ended:
                return

    def failure(self) -> str | None:
        """Waits for the end. Gives flout's messages, or else the end of a traceback or the log."""
        list(self.follow())
        if not self._process.returncode:
            return None
        if errors := [one["text"] for one in self._seen if one["kind"] == "error"]:
            return "\n".join(dict.fromkeys(errors))
        crashes = [one["text"] for one in self._seen if one["kind"] == "crash"]
        text = crashes[-1] if crashes else self.log.read_text(encoding="utf-8", errors="replace")
        return "\n".join(text.splitlines()[-SHOWN_LINES:]) or "Snakemake ended without a message."

    def interrupt(self) -> None:
        """As Ctrl-C in its terminal would: Snakemake and each of its jobs get the signal."""
        if self._process.returncode is None:
            with suppress(psutil.NoSuchProcess):
                snakemake = psutil.Process(self._process.pid)
                for one in [*snakemake.children(recursive=True), snakemake]:
                    with suppress(psutil.NoSuchProcess):
                        one.send_signal(signal.SIGINT)


@contextmanager
def started(
    arguments: Sequence[str],
    directory: Path,
    environment: Mapping[str, str],
    cwd: Path | None = None,
) -> Iterator[Run]:
    """A run never outlives the block, so an interrupted caller does not go on paying for calls."""
    log, folder = directory / RUN_LOG, directory.absolute() / SCRATCH / f"events-{uuid.uuid4().hex}"
    with writing_to(directory):
        log.parent.mkdir(parents=True, exist_ok=True)
        folder.mkdir(parents=True)
    # Appended, since a second run that finds the study locked must not cut the first one's log.
    with log.open("ab") as output, lifelines.offered(directory) as lifeline:
        process = subprocess.Popen(
            [*SNAKEMAKE, "--logger", "flout", "--nocolor", *arguments],
            cwd=cwd,
            env={**os.environ, **environment, **lifeline, events.VARIABLE: str(folder)},
            stdout=output,
            stderr=output,
        )
        run = Run(process, events.Inbox(folder), log)
        try:
            yield run
        finally:
            run.interrupt()
            process.wait()
            rmtree(folder, ignore_errors=True)
