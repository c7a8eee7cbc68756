"""The one driver of all batch APIs: submit, find, collect. No batch is bought twice."""

import json
import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TypeVar

import tenacity

from flout.config.models import HostedModel
from flout.errors import BudgetError, ModelError
from flout.models.backends.hosted.batch_queue import BatchQueue
from flout.models.backends.hosted.failures import Blocked, Failure, Fatal, Passing, may_be_billed
from flout.models.backends.hosted.meter import Meter, charge_for, free_refusal, with_limit
from flout.models.backends.hosted.payload import payload
from flout.models.backends.hosted.providers import BatchClient, Item
from flout.models.batch_ledger import Order, Orders
from flout.models.types import Reply, Request
from flout.workspace import Workspace

log = logging.getLogger(__name__)
T = TypeVar("T")

FIRST_PAUSE, LONGEST_PAUSE = 0.5, 60
GRACE = 30
"""Seconds in which a batch that was created is sure to be listed."""
CLOCK_ERROR, LIFETIME = 3600, 48 * 3600
SENDS = 4
"""Of one request in one job, as each may take a day."""
ITEM_BYTES = 1000


class Batches:
    def __init__(
        self,
        config: HostedModel,
        client: BatchClient,
        orders: Orders,
        key: str | None,
        workspace: Workspace | None = None,
    ) -> None:
        self._config, self._client, self._orders, self._key = config, client, orders, key
        self._meter, self._payload = (
            Meter(config, batch=True, workspace=workspace),
            lru_cache(1)(payload),
        )
        self._foreign: set[tuple[str, str]] = set()
        self._sought: dict[str, float] = {}
        self._fault: str | None = None
        self._queue, self._turned_away = BatchQueue(), set[str]()

    def replies(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        """Also yields what earlier jobs ordered, asked for now or not: it has been paid for."""
        waiting = dict.fromkeys(
            sorted(requests, key=lambda one: one.image.sha256 if one.image else "")
        )
        sends: Counter[Request] = Counter()
        pause = FIRST_PAUSE
        while True:
            out = {_same(one) for order in self._orders.open() for one in order.requests}
            due = [one for one in waiting if _same(one) not in out and sends[one] < SENDS]
            try:
                while due and not self._fault and self._queue.may_have_room():
                    sends.update(sent := self._submit(due))
                    due = due[len(sent) :]
            except BudgetError:
                if not self._orders.open():  # Else there may be room once those are settled.
                    raise
            if not (orders := self._orders.open()):
                if self._fault:
                    raise self._error(f"cannot be asked by batch. {self._fault}")
                if not any(sends[one] < SENDS for one in waiting):
                    return
            ended = list(filter(self._has_ended, orders))
            wanted = {_same(one): one for one in waiting}
            for order in ended:
                if order.label in self._turned_away:
                    sends.subtract(wanted.get(_same(one), one) for one in order.requests)
                    self._close(order, 0)
                    continue
                self._queue.made_room()
                for request, reply in self._collect(order):
                    waiting.pop(wanted.get(_same(request), request), None)
                    yield request, reply
            pause = FIRST_PAUSE if ended else min(1.5 * pause, LONGEST_PAUSE)
            time.sleep(0 if ended else pause)

    def _submit(self, due: Sequence[Request]) -> Sequence[Request]:
        """As many of the first as fit in one batch, and in the budget."""
        items: list[Item] = []
        costs, size = [], 0
        for request in due[: min(self._client.MOST_ITEMS, self._queue.most_items)]:
            image = self._payload(request.image) if request.image else None
            size += (
                ITEM_BYTES + len(json.dumps(request.prompt)) + (len(image.base64) if image else 0)
            )
            if items and size > self._client.MOST_BYTES:
                break
            items.append(Item("", request.prompt, image, self._meter.limit(request)))
            costs.append(self._meter.worst_case(request, image))
        # Waiting for room with batches of its own out, a job would wait for itself.
        waiting = None if self._orders.open() else threading.Event()
        label, count = self._meter.ledger.reserve(costs, LIFETIME, waiting)
        order = self._orders.intend(
            label, self._config.id, due[:count], costs[:count], self._meter.added_limit or 0
        )
        named = [
            item._replace(item_id=name) for name, item in zip(order.item_ids, items, strict=False)
        ]
        try:
            self._orders.created(order, self._client.submit(label, named))
            log.info("%s: batch %s has %d requests.", self._config.id, order.batch, count)
        except Exception as error:
            if isinstance(error, Passing) and error.limited:
                self._close(order, 0)
                self._wait_for_room(order, str(error), error.wait)
                return []
            log.warning("%s", self._error(f"may not have taken a batch. {error}"))
            if not may_be_billed(error):
                self._close(order, 0)
                self._fault = str(error) if isinstance(error, Fatal) else None
                time.sleep(getattr(error, "wait", None) or 0)
        return order.requests

    def _wait_for_room(self, order: Order, cause: str, seconds: float | None = None) -> None:
        others = {one.label for one in self._orders.open()} - self._turned_away - {order.label}
        if not self._queue.was_full(len(order.requests), seconds, is_alone=not others):
            self._fault = f"Its queue has been full for two days: {cause}"
        log.info("%s", self._error(f"has no room in its batch queue, so flout waits. {cause}"))

    def _has_ended(self, order: Order) -> bool:
        if order.batch is None:
            self._find(order)
        if (batch := order.batch) is None:
            return False
        status = self._call(order, lambda: self._client.status(batch))
        if status.queue_was_full:
            self._turned_away.add(order.label)
            self._wait_for_room(order, str(status.problem))
        elif status.problem:
            self._fault = f"Batch {batch} failed: {status.problem}"
        minutes = (time.time() - order.at) / 60
        if not status.has_ended:
            log.info(
                "%s: batch %s has done %d of %d after %.0f min.",
                order.model,
                batch,
                status.done,
                len(order.requests),
                minutes,
            )
        return status.has_ended

    def _find(self, order: Order) -> None:
        """Note the batch of an order that was never confirmed; or close it if it has none."""
        is_overdue = time.time() > self._sought.setdefault(order.label, time.time()) + GRACE
        listed = self._call(
            order,
            lambda: self._client.find(order.label, order.at - CLOCK_ERROR, len(order.requests)),
        )
        candidates = [one for one in listed if (order.label, one) not in self._foreign]
        for batch in candidates:
            if self._client.HAS_LABELS or self._holds(batch, order):
                self._orders.created(order, batch)
                return
        if is_overdue and not candidates:
            self._close(order, 0)
        else:
            log.info("%s: looking for the batch of order %s.", order.model, order.label)

    def _holds(self, batch: str, order: Order) -> bool:
        """Without labels, only its results say whose a batch is."""
        if not self._call(order, lambda: self._client.status(batch)).has_ended:
            return False
        if self._results(batch, order).keys() & set(order.item_ids):
            return True
        self._foreign.add((order.label, batch))
        return False

    def _results(self, batch: str, order: Order) -> dict[str, Reply | Failure]:
        return self._call(order, lambda: dict(self._client.collect(batch)))

    def _collect(self, order: Order) -> Iterator[tuple[Request, Reply]]:
        results, spent = self._results(str(order.batch), order), 0.0
        if results and not results.keys() & set(order.item_ids):
            raise self._unsettled(order, f"Batch {order.batch} holds other requests.")
        for name, request, worst in zip(
            order.item_ids, order.requests, order.worst_cases, strict=True
        ):
            result = results.get(name)
            if isinstance(result, Reply | Blocked):
                reply = self._meter.priced(result if isinstance(result, Reply) else free_refusal())
                spent += charge_for(reply, worst)
                yield request, with_limit(reply, request, order.token_limit)
            elif isinstance(result, Fatal):
                self._fault = str(result)
            elif result is None and not self._fault:
                spent += worst
        self._close(order, spent)

    def _close(self, order: Order, spent: float) -> None:
        self._meter.ledger.settle(order.label, spent)
        self._orders.close(order)

    def _call(self, order: Order, read: Callable[[], T]) -> T:
        """Only for calls that buy nothing, and so can be tried again."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_not_exception_type(Fatal)
            & tenacity.retry_if_exception_type(Exception),
            stop=tenacity.stop_after_attempt(self._config.retries + 1),
            wait=tenacity.wait_exponential(FIRST_PAUSE, LONGEST_PAUSE),
            reraise=True,
        )
        try:
            return retrying(read)
        except Exception as error:
            raise self._unsettled(order, str(error)) from None

    def _unsettled(self, order: Order, cause: str) -> ModelError:
        return self._error(
            f"cannot say what became of a batch of {len(order.requests)} requests, ordered at "
            f"{order.when}, so it is not sent again. {cause[:1000]}\n"
            "Run again if that may pass. Or look in the provider's console, and run\n"
            f"  flout batches settle {order.label} --batch ID    if the batch is there, or\n"
            f"  flout batches settle {order.label} --absent      to have its requests sent again."
        )

    def _error(self, text: str) -> ModelError:
        return ModelError(
            f"{self._config.id} {text.replace(self._key, '[key]') if self._key else text}"
        )


def _same(request: Request) -> tuple[object, ...]:
    """As the reply store sees a request: an image may have moved since it was ordered."""
    return request.prompt, request.image and request.image.sha256, request.max_tokens, request.index
