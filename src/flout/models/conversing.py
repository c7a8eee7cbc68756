"""Asking a tree of conversations in the order that suits the model's backend.

A model in this process gets a few images at a time, with all their turns. A server gets an image's
next turns as soon as it has answered the earlier ones, while its other connections stay busy.
A batch API gets the whole study in each round.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from flout.config.models import LocalModel
from flout.models import buying, usage, weights_check
from flout.models.ask import STAND_IN
from flout.models.model import Model
from flout.models.tree import Branch, Conversation, T, Tree
from flout.models.types import Request
from flout.progress import Progress
from flout.storage import locks
from flout.storage.fingerprints import SCRATCH
from flout.storage.hashing import digest

log = logging.getLogger(__name__)


def converse(model: Model, conversations: Iterable[Conversation[T]]) -> list[T]:
    """The outcome of each. As with `ask`, only what the store lacks reaches the backend."""
    tree = Tree(model, conversations)
    log.info(
        "%s: %d replies are stored, %d to ask%s.",
        model.name,
        len(tree.replies),
        tree.lacking,
        ", and any that follow from those" if tree.lacking else "",
    )
    if stand_in := STAND_IN.get():
        stand_in(model, {})  # A model with nothing to ask has its line in the estimate too.
        branches = tree.open_branches()
        while branches:
            while lacking := tree.take(branches):
                tree.pretend(stand_in(model, lacking))
            branches = tree.open_branches()
        return tree.outcomes()
    with buying.Buyer(model) as buyer:
        if tree.lacking:
            if not isinstance(model.config, LocalModel):
                buyer.enter_context(locks.holding(_lock(model, tree)))
            weights_check.before_adding(model, tree.requests)
            rounds = _Rounds(model, tree, buyer)
            for part in _parts(model, tree):
                rounds.finish(part)
        elif buying.has_loose_ends(model):
            buyer.buy([], lambda _: None)
    if tree.lacking:
        raise buying.unanswered(model, tree.lacking, len(tree.requests))
    used = tree.used()
    for key, reply in used.items():
        usage.note(model.name, key, reply.usage)
        usage.note_version(model.name, reply.model_version)
    buying.report(model, (reply for key, reply in used.items() if key in tree.taken))
    return tree.outcomes()


def _lock(model: Model, tree: Tree[T]) -> Path:
    """Jobs that ask a model about the same images take turns, or both would pay for some calls."""
    images = {image.sha256 for one in tree.requests.values() for image in one.images}
    return model.workspace.directory / SCRATCH / f"{digest(model.name, sorted(images))[:16]}.lock"


def _parts(model: Model, tree: Tree[T]) -> Iterator[list[Branch]]:
    """The branches that are asked together. Each part is finished before the next is chosen."""
    while branches := tree.open_branches():
        if buying.asks_by_batch(model):
            yield branches
        elif blind := [one for one in branches if not one.images]:
            # What follows from these may show an image, and then goes with that image's others.
            yield blind
        else:
            yield from _a_few_images_at_a_time(model, branches)


def _a_few_images_at_a_time(model: Model, branches: list[Branch]) -> Iterator[list[Branch]]:
    part: list[Branch] = []
    shown: set[str] = set()
    for images, alike in groupby(branches, lambda one: one.images):
        shown.update(images)
        most = getattr(model.backend, "images_at_once", None)
        if part and most and len(shown) > most:
            yield part
            part, shown = [], set(images)
        part += alike
    yield part


class _Rounds:
    def __init__(self, model: Model, tree: Tree[T], buyer: buying.Buyer) -> None:
        self._tree, self._buyer = tree, buyer
        self._out = Counter[Branch]()
        self._answered: list[Branch] = []
        """Those whose round has ended since the backend last asked for follow-ups."""
        self._progress = Progress(f"{model.name} replies", tree.lacking)

    def finish(self, branches: Sequence[Branch]) -> None:
        while True:
            self._out.clear()
            self._answered.clear()
            if not (requests := self._take(branches)):
                return
            self._buyer.buy(requests, self._note, self._follow_ups)

    def _follow_ups(self) -> list[Request]:
        answered, self._answered = self._answered, []
        return self._take(answered) if answered else []

    def _take(self, branches: Sequence[Branch]) -> list[Request]:
        requests = list(self._tree.take(branches).values())
        self._out.update(map(Branch.of, requests))
        return requests

    def _note(self, request: Request) -> None:
        self._out[branch := Branch.of(request)] -= 1
        if not self._out[branch]:
            self._answered.append(branch)
        self._progress.advance(total=self._tree.likely_total)
