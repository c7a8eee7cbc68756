"""Progress as log lines, which stay readable when jobs share a terminal and in a cluster's logs."""

import logging
import time

from tqdm import tqdm

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 10


class Progress:
    def __init__(self, what: str, total: int) -> None:
        self._what, self._total, self._done = what, total, 0
        self._started = self._shown = time.monotonic()

    def advance(self, steps: int = 1) -> None:
        self._done += steps
        now = time.monotonic()
        if now - self._shown >= SECONDS_BETWEEN_LINES:
            self._shown = now
            line = tqdm.format_meter(
                self._done,
                self._total,
                now - self._started,
                prefix=self._what,
                bar_format="{desc}: {n}/{total} ({percentage:.0f}%), {remaining} left",
            )
            log.info("%s", line)
