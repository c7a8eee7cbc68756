"""The vote store. Nothing in it is ever changed or deleted."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from flout.storage.journal import Journal, Record, checked
from flout.verification.votes.task import Task

FORMAT = 1
STATUSES = ("submitted", "rejected", "approved")
"""The last wins: Mechanical Turk can approve rejected work, but not reject approved work."""


class Vote(NamedTuple):
    task: Task
    rater: str
    value: str
    source: str
    status: str = "submitted"

    @property
    def key(self) -> tuple[str, str]:
        return self.task.task_id, self.rater


def rater_id(name: str) -> str:
    """One person must not pass for two by their spelling."""
    return " ".join(name.casefold().split())


class VoteStore:
    def __init__(self, folder: Path) -> None:
        self._votes = Journal(folder, "votes", FORMAT)
        self._exported = Journal(folder / "exported", "tasks", FORMAT)
        self._standing: dict[tuple[str, str], tuple[tuple[int, int], Vote]] = {}
        self._tasks: dict[str, Task] = {}

    def votes(self) -> dict[tuple[str, str], Vote]:
        """One per task and rater: the earliest with the latest status. Rejected ones too."""
        self._votes.read(self._take)
        return {key: vote for key, (_, vote) in self._standing.items()}

    def add(self, votes: Iterable[Vote]) -> None:
        """Each record holds its task, so that it can be understood without the study."""
        self._votes.append(vote._asdict() | {"task": vote.task._asdict()} for vote in votes)

    def exported(self) -> dict[str, Task]:
        """Results may come back after the sample has changed."""

        def take(record: Record, _: Path) -> None:
            self._tasks[record["task"]["task_id"]] = _task(record)

        self._exported.read(take)
        return self._tasks

    def note_export(self, tasks: Iterable[Task]) -> None:
        known = self.exported()
        self._exported.append({"task": one._asdict()} for one in tasks if one.task_id not in known)

    def _take(self, record: Record, _: Path) -> None:
        vote = Vote(_task(record), *(checked(record[name], str) for name in Vote._fields[1:]))
        order = (-STATUSES.index(vote.status), int(record["time_ns"]))
        if vote.key not in self._standing or order < self._standing[vote.key][0]:
            self._standing[vote.key] = (order, vote)


def _task(record: Record) -> Task:
    return Task(**{name: checked(value, str) for name, value in record["task"].items()})
