"""The backends that are reached over HTTP. They differ only in their module in `providers/`."""

from importlib import import_module
from typing import Any

from flout import registry
from flout.config.models import BUDGET_TOKENS, HostedModel
from flout.errors import ModelError
from flout.models.backends.hosted import tokens
from flout.models.batch_ledger import Orders
from flout.models.store import Store
from flout.models.types import TOKEN_LIMIT, Backend, Pin, Reply, Request
from flout.storage.hashing import digest
from flout.workspace import Workspace

IMAGES_HELD = None
PROBE_TOKENS = None


def pin(config: HostedModel) -> Pin:
    """A server has no revision to fetch. The user may name one, and each reply gives a version."""
    return Pin(config.revision)


def identity(config: HostedModel, pin: Pin) -> dict[str, Any]:
    return {
        "backend": config.backend,
        "address": config.base_url,
        "id": config.id,
        "options": config.options,
        **({"revision": config.revision} if config.revision else {}),
    }


def is_outgrown(config: HostedModel, request: Request, reply: Reply) -> bool:
    """Whether flout's own limit cut the reply off, and has been raised since."""
    if not reply.cut_off or request.max_tokens or tokens.own_limit(config):
        return False
    if (then := reply.usage.get(TOKEN_LIMIT)) is None:
        # The first release did not note its limit, so only one that was set higher counts.
        used = reply.usage.get("output_tokens", config.budget_tokens)
        return config.budget_tokens != BUDGET_TOKENS and config.budget_tokens > 1.1 * used
    return bool(then) and config.budget_tokens > then


def load(config: HostedModel, pin: Pin, workspace: Workspace | None = None) -> Backend:
    try:
        from flout.models.backends.hosted.transport import Hosted

        provider = import_module(registry.PROVIDERS[config.backend])
    except ImportError as error:
        raise ModelError(
            f"The {config.backend} backend needs {error.name}: install flout with its `hosted` "
            "extra."
        ) from error
    workspace, described = workspace or Workspace.here(), identity(config, pin)
    orders = Orders(workspace.batches / digest(described)[:16])
    return Hosted(config, provider, orders, Store(workspace.replies, described), workspace)
