"""How many requests may be out at once: halved by a 429, and regained one at a time."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from flout.models.backends.hosted.failures import Failure, Passing

log = logging.getLogger(__name__)


class Stopped(Failure):
    """The job is ending, so this request was not sent."""


class Throttle:
    def __init__(self, most: int) -> None:
        self.limit = self._most = float(most)
        self.stopped = threading.Event()
        self._changed = threading.Condition()
        self._out = self._cuts = 0
        self._paused_until = 0.0

    def stop(self) -> None:
        with self._changed:
            self.stopped.set()
            self._changed.notify_all()

    @contextmanager
    def slot(self) -> Iterator[None]:
        """Wait for a turn to make one try, and learn from how it ends."""
        with self._changed:
            while not self.stopped.is_set():
                pause = self._paused_until - time.monotonic()
                if pause <= 0 and self._out < int(self.limit):
                    break
                self._changed.wait(pause if pause > 0 else None)
            else:
                raise Stopped
            self._out += 1
            cuts_before = self._cuts
        try:
            yield
        except Passing as failure:
            if failure.limited:
                self._slow_down(failure.wait or 0, cuts_before)
            raise
        else:
            with self._changed:
                self.limit = min(self._most, self.limit + 1 / self.limit)
        finally:
            with self._changed:
                self._out -= 1
                self._changed.notify_all()

    def _slow_down(self, wait: float, cuts_before: int) -> None:
        with self._changed:
            # A rate limit is the account's, so every request waits, not only this one.
            self._paused_until = max(self._paused_until, time.monotonic() + wait)
            # Requests that were already out at the last cut tell nothing new.
            if cuts_before == self._cuts:
                self._cuts += 1
                self.limit = max(1, self.limit / 2)
                level = logging.INFO if wait >= 10 else logging.DEBUG
                log.log(level, "Rate limit: pausing %.0f s, then %d at a time.", wait, self.limit)
