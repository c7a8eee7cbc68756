"""Direct calls or batches, as the config says; but never a call for what a batch already holds."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from types import ModuleType

from filelock import FileLock, Timeout

from flout.config.models import HostedModel
from flout.errors import ConfigError
from flout.models.backends.hosted.batches import Batches
from flout.models.backends.hosted.dispatch import Dispatcher
from flout.models.backends.hosted.tokens import SYSTEM_OPTIONS, flat_options, is_outgrown
from flout.models.batch_ledger import Orders
from flout.models.store import Store
from flout.models.types import FollowUps, Reply, Request
from flout.workspace import Workspace


class Hosted:
    def __init__(
        self,
        config: HostedModel,
        provider: ModuleType,
        orders: Orders,
        store: Store,
        workspace: Workspace,
    ) -> None:
        self._config, self._provider, self._orders, self._store = config, provider, orders, store
        self._key, self._workspace = config.api_key(), workspace
        self._direct = Dispatcher(
            config, partial(provider.Client, config, self._key), self._key, workspace
        )

    def replies(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        """Without any request, it finishes what an earlier job left undone of its batches."""
        return self.replies_with_follow_ups(requests, list)

    def replies_with_follow_ups(
        self, requests: Sequence[Request], follow_ups: FollowUps
    ) -> Iterator[tuple[Request, Reply]]:
        self._check_system(requests)
        orders, is_batch = self._orders, self._config.batch
        if is_batch or orders.open() or orders.cancelled() or orders.left_behind():
            orders.folder.mkdir(parents=True, exist_ok=True)
            # To another job, an order that is being placed would look like one that was lost.
            # A job that holds the lock tidies up too, so one with nothing to ask need not wait.
            lock = FileLock(orders.folder / ".lock", timeout=-1 if requests else 0)
            with suppress(Timeout), lock:
                yield from self._batches.replies(self._lacking(requests), may_order=is_batch)
            requests = [] if is_batch else self._lacking(requests)
            follow_ups = list  # They wait for the next round, since a batch may hold them too.
        yield from self._direct.replies(requests, follow_ups)

    def _check_system(self, requests: Sequence[Request]) -> None:
        """Most APIs have one place for it, where one of two would silently be lost."""
        own = next(filter(flat_options(self._config).get, SYSTEM_OPTIONS), None)
        if own and any(one.system for one in requests):
            raise ConfigError(
                f"{self._config.id} has two system prompts. Move the text of `{own}` from its "
                "`options` to `answer.system`."
            )

    @cached_property
    def _batches(self) -> Batches:
        return Batches(
            self._config,
            self._provider.BatchClient(self._config, self._key),
            self._orders,
            self._key,
            self._workspace,
        )

    def _lacking(self, requests: Sequence[Request]) -> list[Request]:
        self._store.refresh()
        stored = ((one, self._store.get(self._store.key(one))) for one in requests)
        return [one for one, reply in stored if not reply or is_outgrown(self._config, one, reply)]
