"""One model's calls in dollars: before they are sent, and after."""

from dataclasses import replace

from flout.config.models import HostedModel
from flout.errors import ConfigError
from flout.models.backends.hosted import tokens
from flout.models.backends.hosted.payload import Payload
from flout.models.backends.hosted.prices import BATCH_SHARE, cost_usd
from flout.models.spending import Ledger
from flout.models.types import TOKEN_LIMIT, Reply, Request
from flout.workspace import Workspace

CACHE_WRITE = 1.25
"""Input that a provider writes to its prompt cache costs so much more."""


class Meter:
    def __init__(
        self, config: HostedModel, *, batch: bool, workspace: Workspace | None = None
    ) -> None:
        self._config, self._share = config, BATCH_SHARE if batch else 1.0
        self.ledger = Ledger(workspace=workspace)
        self.added_limit = tokens.added_limit(config, has_cap=self.ledger.cap is not None)
        if (
            self.ledger.cap is not None
            and cost_usd(config, "", {"input_tokens": 1, "output_tokens": 1}) is None
        ):
            raise ConfigError(
                f"`budget_usd` is set, but the price of {config.id} is not known. Give the model "
                "`price: {input: X, output: Y}`, in dollars per million tokens."
            )

    def limit(self, request: Request) -> int | None:
        """Under a cap, no call goes out without a limit on its output."""
        return request.max_tokens or self.added_limit

    def worst_case(self, request: Request, image: Payload | None) -> float:
        if self.ledger.cap is None:
            return 0
        inputs = tokens.most_input(self._config, request.prompt, image.size if image else None)
        outputs = max(self.limit(request) or 0, tokens.own_limit(self._config) or 0)
        usage = {"input_tokens": round(CACHE_WRITE * inputs), "output_tokens": outputs}
        if self._config.price:  # Its `cache_write` may be higher still.
            written = usage | {"input_tokens": inputs, "cache_write_tokens": inputs}
            return self._share * max(
                cost_usd(self._config, "", one) or 0 for one in (usage, written)
            )
        return self._share * (cost_usd(self._config, "", usage) or 0)

    def priced(self, reply: Reply) -> Reply:
        cost = cost_usd(self._config, reply.model_version, reply.usage, reply.tier)
        return replace(reply, usage={**reply.usage, "cost_usd": cost and cost * self._share})


def with_limit(reply: Reply, request: Request, added_limit: int | None) -> Reply:
    """Note the limit that flout added, 0 for none, so that a higher one can ask again."""
    if request.max_tokens or added_limit is None:
        return reply
    return replace(reply, usage={**reply.usage, TOKEN_LIMIT: added_limit})


def charge_for(reply: Reply, worst_case: float) -> float:
    """A reply that does not say what it used stays charged in full."""
    return worst_case if (cost := reply.usage["cost_usd"]) is None else float(cost)


def free_refusal() -> Reply:
    """For a request that a safety filter turned down before any model saw it."""
    return Reply("", "refused", usage={"input_tokens": 0, "output_tokens": 0})
