"""What a run and its jobs tell the command that started it. Without one, nothing is sent.

Each machine appends to a file of its own, which is safe on NFS.
"""

import json
import logging
import os
import socket
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Any

VARIABLE = "FLOUT_EVENTS"
NOTING = (
    "flout.runner.growth.gating",
    "flout.models.weights_check",
    "flout.models.backends.local.engine",
)
"""The modules whose ordinary log lines the terminal shows too."""
Event = dict[str, Any]


class Stage(StrEnum):
    """The label under which a terminal counts a rule's jobs, in the order of its lines."""

    READING = "Reading the data"
    CHECKING = "Checking for new weights"
    FETCHING = "Fetching models"
    GROWING = "Growing the sample"
    REWRITING = "Rewriting"
    VERIFYING = "Verifying"
    TRAINING = "Training"
    ANSWERING = "Answering"
    SCORING = "Scoring"
    ANALYSING = "Analysing"
    REPORTING = "Writing the report"


def send(kind: str, **fields: Any) -> None:
    if folder := os.getenv(VARIABLE):
        file = Path(folder, f"{socket.gethostname()}.jsonl")
        # A job's result does not depend on it, and its log says the same.
        with suppress(OSError), file.open("ab", buffering=0) as events:
            events.write(json.dumps({"kind": kind, **fields}).encode() + b"\n")


class Forwarder(logging.Handler):
    """Sends on those of a job's log records that a quiet terminal shows."""

    def emit(self, record: logging.LogRecord) -> None:
        match record.name, record.levelno, record.args:
            case "flout.progress", _, (what, done, total, _, left):
                send("progress", what=what, done=done, total=total, left=left)
            case _, logging.WARNING, _:
                send("warning", text=record.getMessage())
            case name, logging.INFO, _ if name in NOTING:
                send("note", text=record.getMessage())


class Inbox:
    def __init__(self, folder: Path) -> None:
        self._folder, self._read = folder, Counter[Path]()

    def new(self) -> Iterator[Event]:
        for path in self._folder.glob("*.jsonl"):
            with path.open("rb") as file:
                file.seek(self._read[path])
                lines = [line for line in file if line.endswith(b"\n")]
            self._read[path] += sum(map(len, lines))
            for line in lines:
                with suppress(ValueError):  # A full disk can tear a line.
                    yield json.loads(line)
