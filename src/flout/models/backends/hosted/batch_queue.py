"""A provider limits how much may wait in an account's batches. A full queue is a reason to wait."""

import sys
import time

FIRST_PAUSE, LONGEST_PAUSE = 5.0, 900.0
PATIENCE = 48 * 3600
"""Seconds. By then every batch that was in the way has ended."""


class BatchQueue:
    def __init__(self) -> None:
        self.most_items = sys.maxsize
        self._pause, self._next_try = FIRST_PAUSE, 0.0
        self._full_since: float | None = None

    def may_have_room(self) -> bool:
        return time.monotonic() >= self._next_try

    def was_full(self, items: int, seconds: float | None, *, is_alone: bool) -> bool:
        """Note that a batch was turned away, and say whether waiting is still worth it.

        One that was turned away with none of ours in the queue may be larger than the whole queue,
        so the next is half its size.
        """
        now = time.monotonic()
        if is_alone:
            self.most_items = max(1, items // 2)
        self._next_try = now + max(seconds or 0, self._pause)
        self._pause = min(2 * self._pause, LONGEST_PAUSE)
        self._full_since = self._full_since or now
        return now - self._full_since < PATIENCE

    def made_room(self) -> None:
        """One of our batches has run. The account's other batches may have ended too."""
        self.most_items = min(self.most_items + self.most_items // 4 + 1, sys.maxsize)
        self._pause, self._next_try, self._full_since = FIRST_PAUSE, 0.0, None
