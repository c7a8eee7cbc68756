"""Getting replies from a model's backend into its store."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack

from flout.errors import ModelError
from flout.models import weights_check
from flout.models.model import Model
from flout.models.store import Store
from flout.models.types import FollowUps, Pin, Reply, Request

log = logging.getLogger(__name__)


class Buyer(ExitStack):
    """It keeps the store's file open from one round of requests to the next."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._savers: dict[str | None, Callable[[Request, Reply], None]] = {}

    def buy(
        self,
        requests: Sequence[Request],
        note: Callable[[Request], None],
        follow_ups: FollowUps | None = None,
    ) -> None:
        """Add to the model's stored replies, but never one from another version than theirs.

        `note` is told of each request that has ended, once its reply is stored.
        """
        model = self._model
        is_batch = asks_by_batch(model) or has_loose_ends(model)
        if requests and is_batch and (alarm := weights_check.last_alarm(model)):
            raise ModelError(alarm)  # Finding it out again would cost a whole batch.
        for request, reply in self._replies(requests, follow_ups):
            version = weights_check.other_version(model, reply)
            if reply.status != "missing":
                self._saver(version)(request, reply)
            if version and not is_batch:
                break
            note(request)
        if other := next(filter(None, self._savers), None):
            raise weights_check.refuse_version(model, other)

    def _replies(
        self, requests: Sequence[Request], follow_ups: FollowUps | None
    ) -> Iterator[tuple[Request, Reply]]:
        backend = self._model.backend
        flowing = follow_ups and getattr(backend, "replies_with_follow_ups", None)
        return flowing(requests, follow_ups) if flowing else backend.replies(requests)

    def _saver(self, version: str | None) -> Callable[[Request, Reply], None]:
        if version not in self._savers:
            store = _store_of(self._model, version) if version else self._model.store
            self._savers[version] = self.enter_context(store.writing())
        return self._savers[version]


def asks_by_batch(model: Model) -> bool:
    return bool(getattr(model.config, "batch", False))


def has_loose_ends(model: Model) -> bool:
    """Whether its backend has work to finish, such as a batch to read, even with nothing to ask."""
    check = getattr(model.module, "has_loose_ends", None)
    return bool(check and check(model.config, model.pin, model.workspace))


def unanswered(model: Model, count: int, of: int) -> ModelError:
    return ModelError(
        f"{model.name} left {count} of {of} requests unanswered. The other replies are stored; "
        "run again to ask only for these."
    )


def report(model: Model, bought: Iterable[Reply]) -> None:
    if metered := [reply.usage for reply in bought if "input_tokens" in reply.usage]:
        costs = [one.get("cost_usd") for one in metered]
        cached = sum(one.get("cache_read_tokens") or 0 for one in metered)
        log.info(
            "%s: %d tokens in%s and %d out, at %s.",
            model.name,
            sum(one["input_tokens"] for one in metered),
            f" ({cached} from a cache)" if cached else "",
            sum(one.get("output_tokens", 0) for one in metered),
            "an unknown price" if None in costs else f"${sum(filter(None, costs)):.4f}",
        )


def _store_of(model: Model, version: str) -> Store:
    """What another version has replied is paid for, and serves once `revision` names that one."""
    config = model.config.model_copy(update={"revision": version})
    return Model(model.name, config, Pin(version), workspace=model.workspace).store
