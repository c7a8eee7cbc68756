"""Asking a model one round of requests. `conversing.py` asks those that depend on replies."""

import logging
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import cast

from flout.models import buying, usage, weights_check
from flout.models.model import Model
from flout.models.types import Reply, Request
from flout.progress import Progress

log = logging.getLogger(__name__)

UNSUPPORTED = Reply("", "unsupported")
STAND_IN: ContextVar[Callable[[Model, dict[str, Request]], dict[str, Reply]] | None] = ContextVar(
    "stand_in", default=None
)
"""While an estimate runs, it gets the requests that the store lacks, by key. No model is loaded."""


def ask(model: Model, requests: Sequence[Request], *, quiet: bool = False) -> list[Reply]:
    """A reply for each request, in order. Only what the store lacks reaches the backend.

    A request that the model cannot take gets `UNSUPPORTED`. A caller that asks in many small
    rounds passes `quiet` and shows its own progress.
    """
    taken = fitted(model, requests)
    replies = iter(_replies(model, list(filter(None, taken)), quiet))
    return [next(replies) if one else UNSUPPORTED for one in taken]


def fitted(model: Model, requests: Sequence[Request]) -> list[Request | None]:
    """Each as the model gets it, or None if it cannot."""
    return [one if one.is_single else one.fitted_to(model.takes) for one in requests]


def _replies(model: Model, requests: Sequence[Request], quiet: bool) -> list[Reply]:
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
        weights_check.before_adding(model, distinct)
    if new or buying.has_loose_ends(model):
        progress = Progress(f"{model.name} replies", len(new))
        with buying.Buyer(model) as buyer:
            buyer.buy(list(new.values()), lambda _: None if quiet else progress.advance())
        # Read back rather than keep: if another job was quicker, every job must use its reply.
        store.refresh()
    replies = {
        key: stored.spoken() for key, one in distinct.items() if (stored := model.stored(key, one))
    }
    if len(replies) < len(distinct):
        raise buying.unanswered(model, len(distinct) - len(replies), len(distinct))
    for key, reply in replies.items():
        usage.note(model.name, key, reply.usage)
        usage.note_version(model.name, reply.model_version)
    if not quiet:
        buying.report(model, [replies[key] for key in new])
    return [replies[key] for key in keys]
