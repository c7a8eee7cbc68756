"""The one way to ask a model."""

import logging
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import cast

from flout.errors import ModelError
from flout.models import usage
from flout.models.model import Model
from flout.models.types import Reply, Request
from flout.progress import Progress

log = logging.getLogger(__name__)

STAND_IN: ContextVar[Callable[[Model, dict[str, Request]], dict[str, Reply]] | None] = ContextVar(
    "stand_in", default=None
)
"""While an estimate runs, it gets the requests that the store lacks, by key. No model is loaded."""


def ask(model: Model, requests: Sequence[Request], *, quiet: bool = False) -> list[Reply]:
    """A reply for each request, in order. Only what the store lacks reaches the backend.

    A caller that asks in many small rounds passes `quiet` and shows its own progress.
    """
    store = model.store
    keys = [store.key(request) for request in requests]
    distinct = dict(zip(keys, requests, strict=True))
    store.refresh()
    new = {key: request for key, request in distinct.items() if model.stored(key, request) is None}
    log.log(
        logging.DEBUG if quiet else logging.INFO,
        "%s: %d replies are stored, %d to ask.",
        model.name,
        len(distinct) - len(new),
        len(new),
    )
    if stand_in := STAND_IN.get():
        pretended = stand_in(model, new)
        return [pretended.get(key) or cast(Reply, store.get(key)).spoken() for key in keys]
    if new:
        backend = model.backend
        progress = Progress(f"{model.name} replies", len(new))
        with store.writing() as save:
            for request, reply in backend.replies(list(new.values())):
                if reply.status != "missing":
                    save(request, reply)
                if not quiet:
                    progress.advance()
        # Read back rather than keep: if another job was quicker, every job must use its reply.
        store.refresh()
    replies = {
        key: stored.spoken() for key, one in distinct.items() if (stored := model.stored(key, one))
    }
    if len(replies) < len(distinct):
        raise ModelError(
            f"{model.name} left {len(distinct) - len(replies)} of {len(distinct)} requests "
            "unanswered. The other replies are stored; run again to ask only for these."
        )
    for key, reply in replies.items():
        usage.note(model.name, key, reply.usage)
    if not quiet:
        _report(model, [replies[key] for key in new])
    return [replies[key] for key in keys]


def _report(model: Model, bought: list[Reply]) -> None:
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
    if len(versions := model.store.versions()) > 1:
        log.warning(
            "Warning: more than one version of %s has replied in this study: %s.",
            model.name,
            ", ".join(
                f"{version} ({count} replies)" for version, count in sorted(versions.items())
            ),
        )
