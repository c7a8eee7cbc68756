"""Progress as log lines, which stay readable when jobs share a terminal and in a cluster's logs."""

import logging
import time

from tqdm import tqdm

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 10


class Progress:
    def __init__(self, what: str, total: int) -> None:
        self._what, self._total, self._done = what, total, 0
        self._first: tuple[float, int] | None = None
        self._shown = 0.0

    def advance(self, steps: int = 1, total: int | None = None) -> None:
        """`total` is for work whose size shows only as it goes on."""
        self._done += steps
        self._total = max(total or self._total, self._done)
        now = time.monotonic()
        if self._first is None:  # Loading and warming up say nothing about the rest.
            self._first, self._shown = (now, self._done), now
        elif now - self._shown >= SECONDS_BETWEEN_LINES:
            self._shown, (started, before) = now, self._first
            left = (self._total - self._done) * (now - started) / (self._done - before)
            share, remaining = 100 * self._done / self._total, tqdm.format_interval(left)
            log.info(
                "%s: %d/%d (%.0f%%), %s left", self._what, self._done, self._total, share, remaining
            )
