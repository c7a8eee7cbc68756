"""The batches that a study has ordered. The intent is on disk before the provider hears of it."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from flout.data.images import ImageRef
from flout.models.types import Request
from flout.storage.journal import Journal, Record, checked
from flout.workspace import Workspace

FORMAT = 1
FOLDER = Workspace().batches


@dataclass
class Order:
    label: str
    """Also the id of its charge, and the start of its items' ids."""
    model: str
    requests: list[Request]
    worst_cases: list[float]
    at: float
    batch: str | None = None
    """The provider's id, once it is known."""
    token_limit: int | None = None
    """What the requests without a limit of their own were sent with; 0 for none."""

    @property
    def when(self) -> str:
        return time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(self.at))

    @property
    def item_ids(self) -> list[str]:
        return [f"{self.label}-{index}" for index in range(len(self.requests))]


class Orders:
    """Those of one model identity."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._journal = folder, Journal(folder, "batches", FORMAT)
        self._orders: dict[str, Order] = {}
        self._batches: dict[str, tuple[int, str]] = {}
        self._closed: set[str] = set()

    def open(self) -> list[Order]:
        self._journal.read(self._take)
        for label, order in self._orders.items():
            order.batch = self._batches.get(label, (0, None))[1]
        return [order for label, order in self._orders.items() if label not in self._closed]

    def intend(
        self,
        label: str,
        model: str,
        requests: Sequence[Request],
        worst_cases: Sequence[float],
        token_limit: int | None = None,
    ) -> Order:
        order = Order(
            label, model, list(requests), list(worst_cases), time.time(), None, token_limit
        )
        self._journal.append([{"event": "intent", **asdict(order)}])
        return order

    def created(self, order: Order, batch: str) -> None:
        self._journal.append([{"event": "created", "label": order.label, "batch": batch}])
        order.batch = batch

    def close(self, order: Order) -> None:
        self._journal.append([{"event": "closed", "label": order.label}])

    def _take(self, record: Record, _: Path) -> None:
        label = checked(record["label"], str)
        if record["event"] == "intent":
            requests = [
                Request(**one | {"image": one["image"] and ImageRef(**one["image"])})
                for one in record["requests"]
            ]
            worst_cases = [
                float(one) for one, _ in zip(record["worst_cases"], requests, strict=True)
            ]
            self._orders[label] = Order(
                *(label, record["model"], requests, worst_cases, float(record["at"])),
                token_limit=checked(record.get("token_limit"), int | None),
            )
        elif record["event"] == "created":
            self._batches[label] = max(
                self._batches.get(label, (0, "")), (record["time_ns"], record["batch"])
            )
        elif record["event"] == "closed":
            self._closed.add(label)
        else:
            raise ValueError(record["event"])
