"""Direct calls or batches, as the config says; but never a call for what a batch already holds."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from types import ModuleType

from filelock import FileLock

from flout.config.models import HostedModel
from flout.models.backends.hosted import is_outgrown
from flout.models.backends.hosted.batches import Batches
from flout.models.backends.hosted.dispatch import Dispatcher
from flout.models.batch_ledger import Orders
from flout.models.store import Store
from flout.models.types import Reply, Request
from flout.workspace import Workspace


class Hosted:
    def __init__(
        self,
        config: HostedModel,
        provider: ModuleType,
        orders: Orders,
        store: Store,
        workspace: Workspace | None = None,
    ) -> None:
        self._config, self._provider, self._orders, self._store = config, provider, orders, store
        self._key, self._workspace = config.api_key(), workspace
        self._direct = Dispatcher(
            config, partial(provider.Client, config, self._key), self._key, workspace
        )

    def replies(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        if self._config.batch or self._orders.open():
            self._orders.folder.mkdir(parents=True, exist_ok=True)
            # To another job, an order that is being placed would look like one that was lost.
            with FileLock(self._orders.folder / ".lock"):
                yield from self._batches.replies(self._lacking(requests) * self._config.batch)
            requests = [] if self._config.batch else self._lacking(requests)
        yield from self._direct.replies(requests)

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
