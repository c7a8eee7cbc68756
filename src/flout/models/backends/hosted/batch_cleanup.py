"""Deleting what a provider keeps of a batch: the user's images and questions, and the replies."""

import logging
import os
from pathlib import Path

from flout.models.backends.hosted.failures import without_key
from flout.models.backends.hosted.providers import BatchClient
from flout.models.batch_ledger import Orders

log = logging.getLogger(__name__)


class Cleanup:
    def __init__(self, client: BatchClient, orders: Orders, replies: Path, key: str | None) -> None:
        self._client, self._orders, self._replies, self._key = client, orders, replies, key
        self._tried: set[str] = set()

    def run(self) -> None:
        """For every closed order, also an earlier job's. A failure here costs no reply, so it
        does not stop the job."""
        for order in self._orders.left_behind():
            if order.label in self._tried:
                continue
            self._tried.add(order.label)
            _sync(self._replies)
            try:
                # A batch that flout did not read may hold the only copy of its replies.
                self._client.discard(order.label, order.batch if order.was_read else None)
            except Exception as error:
                log.warning(
                    "Warning: the files of order %s are still with the provider of %s. Run "
                    "`flout batches clean` to try again. %s",
                    *(order.label, order.model, without_key(str(error), self._key)[:500]),
                )
            else:
                self._orders.cleaned(order)


def _sync(replies: Path) -> None:
    """A store syncs once a second, and a power cut must not take what is now the only copy."""
    for path in replies.rglob("*.jsonl"):
        with path.open("rb") as file:
            os.fsync(file.fileno())
