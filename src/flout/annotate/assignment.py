"""Who gets which task. All that it knows is on disk, so a restart changes nothing."""

import threading
import time
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from flout.annotate.pool import Pool
from flout.annotate.visits import Visits
from flout.config.verification import Verification
from flout.data.readers.row import as_text
from flout.errors import DataError
from flout.storage.hashing import number
from flout.verification.votes.quality import Tally
from flout.verification.votes.store import Vote, VoteStore
from flout.verification.votes.task import CHOICES, Task

ANSWER_LENGTH = 200


class Turn(NamedTuple):
    task: Task | None
    """None when there is no more for this rater."""
    done: int
    total: int


class Desk:
    def __init__(self, pool: Pool, settings: Verification) -> None:
        self.pool, self.settings = pool, settings
        self._store, self._visits = VoteStore(settings.folder), Visits(settings.folder)
        self._tasks = {task.task_id: task for task in [*pool.tasks, *pool.checks]}
        self._topics = {task_id: task.topic for task_id, task in self._tasks.items()}
        self._lock = threading.Lock()
        self._store.votes()  # A damaged store is reported now, not to the first rater.

    def knows(self, rater: str) -> bool:
        return rater in self._visits.joined

    def join(self, rater: str, prolific: Mapping[str, str]) -> None:
        with self._lock:
            self._visits.join(rater, self.settings.page.consent, prolific)

    def turn(self, rater: str) -> Turn:
        """The task that the rater holds, or else a new one."""
        with self._lock:
            votes = self._store.votes()
            tally, own = (
                Tally(votes.values(), self.settings),
                [v.task for v in votes.values() if v.rater == rater],
            )
            limit = self.settings.page.tasks_per_rater
            barred = tally.raters[rater].excluded or (limit and len(own) >= limit)
            taken = self._held(votes, rater) + Counter(
                {k: len(v) for k, v in tally.counted.items()}
            )
            allowed = self._allowed(rater, own)
            waiting = [
                task
                for task in self.pool.tasks
                if task.task_id in allowed and taken[task.task_id] < self.settings.votes
            ]
            if barred or not waiting:
                if own:
                    self._visits.finish(rater)
                return Turn(None, len(own), len(own))
            checks = [task for task in self.pool.checks if task.task_id in allowed]
            task = self._choose(rater, len(own), waiting, checks, taken)
            self._visits.show(rater, task)
            left = len({self._topics[one.task_id] for one in waiting})
            total = self._total(rater, len(own), left, len(checks))
            return Turn(task, len(own), min(total, limit or total))

    def vote(self, rater: str, task_id: str, value: str) -> None:
        """Returns once the vote is on disk. A late vote is kept, and a second one ignored."""
        with self._lock:
            task = self._tasks.get(task_id)
            if task is None or self._visits.shown[rater].get(self._topics[task_id]) != task_id:
                raise DataError("This task is not yours, or no longer part of the study.")
            try:
                value = " ".join(as_text(value, "answer").split())
            except ValueError:
                value = ""
            if task.kind == "confirm" and value not in CHOICES:
                raise DataError("Choose one of the three options.")
            if not 0 < len(value) <= ANSWER_LENGTH:
                raise DataError(f"Type an answer of 1 to {ANSWER_LENGTH} characters.")
            if (task_id, rater) not in self._store.votes():
                self._store.add([Vote(task, rater, value, "page")])

    def _held(self, votes: Mapping[tuple[str, str], Vote], asking: str) -> Counter[str]:
        """The tasks that other raters have open, and have not abandoned."""
        since = time.time() - self.settings.page.abandoned_after
        return Counter(
            task_id
            for rater, (task_id, at) in self._visits.latest.items()
            if rater != asking and at > since and (task_id, rater) not in votes
        )

    def _allowed(self, rater: str, own: list[Task]) -> set[str]:
        """Not voted on, and no other wording of a question that the rater has seen."""
        voted, shown = {task.topic for task in own}, self._visits.shown[rater]
        ids = {task.task_id for task in own}
        return {
            task_id
            for task_id, topic in self._topics.items()
            if topic not in voted and task_id not in ids and shown.get(topic, task_id) == task_id
        }

    def _check_is_due(self, rater: str, done: int) -> bool:
        every = self.settings.checks.every
        return every > 0 and (done + number(rater)) % every == 0

    def _choose(
        self, rater: str, done: int, waiting: list[Task], checks: list[Task], taken: Counter[str]
    ) -> Task:
        held = self._visits.latest.get(rater, ("", 0))[0]
        if again := next((one for one in [*waiting, *checks] if one.task_id == held), None):
            return again
        if checks and self._check_is_due(rater, done):
            return min(checks, key=lambda task: number(rater, task.task_id))
        # Those nearest to a verdict first, so that a study which stops early has whole ones.
        return max(waiting, key=lambda task: taken[task.task_id])

    def _total(self, rater: str, done: int, tasks: int, checks: int) -> int:
        while tasks:
            if checks and self._check_is_due(rater, done):
                checks -= 1
            else:
                tasks -= 1
            done += 1
        return done
