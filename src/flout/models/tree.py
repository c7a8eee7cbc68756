"""Many conversations with one model as one tree: what they share is asked once.

Each goes on as far as the stored replies take it, and then waits for those that are lacking.
"""

from collections import defaultdict
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, Self, TypeVar

from flout.models.ask import UNSUPPORTED, fitted
from flout.models.model import Model
from flout.models.types import Reply, Request

T = TypeVar("T")
Conversation = Generator[Sequence[Request], list[Reply], T]
"""It yields the requests that it needs next, is sent their replies, and returns its outcome."""


class Branch(NamedTuple):
    """What requests have in common that a model need not read twice."""

    images: tuple[str, ...]
    system: str

    @classmethod
    def of(cls, request: Request) -> Self:
        return cls(tuple(one.sha256 for one in request.images), request.system)


@dataclass(slots=True)
class _Place:
    """Where one conversation stands."""

    number: int
    conversation: Conversation[Any]
    steps: int = 0
    keys: list[str | None] = field(default_factory=list)
    """Of the requests that it made last. None stands for one that the model cannot take."""
    lacks: int = 0


class Tree(Generic[T]):
    def __init__(self, model: Model, conversations: Iterable[Conversation[T]]) -> None:
        self._model = model
        self.requests: dict[str, Request] = {}
        """All that have been made so far, by key."""
        self.replies: dict[str, Reply] = {}
        self.taken: set[str] = set()
        self._ranks: dict[str, tuple[int, ...]] = {}
        self._lacking: dict[Branch, list[str]] = defaultdict(list)
        self._waiting: dict[str, list[_Place]] = {}
        self._outcomes: dict[int, T] = {}
        self._ever_lacking = 0
        model.store.refresh()
        for number, conversation in enumerate(conversations):
            self._go_on(_Place(number, conversation))
        self._openings, self._opened = set(self._waiting), self.lacking
        """The requests that were lacking at the start: those that still are, and how many were."""

    @property
    def lacking(self) -> int:
        return len(self._waiting)

    @property
    def likely_total(self) -> int:
        """Of the requests to ask, if as many follow from the rest as have from those answered."""
        answered = self._opened - len(self._openings)
        followed = self._ever_lacking - self._opened
        return self._opened + (followed * self._opened // answered if answered else 0)

    def open_branches(self) -> list[Branch]:
        """Those with a request still to take. Branches with the same images are neighbours."""
        return sorted(one for one, keys in self._lacking.items() if not self.taken.issuperset(keys))

    def take(self, branches: Sequence[Branch]) -> dict[str, Request]:
        """The next round of requests on these branches, by key. None is given out twice."""
        # Read back rather than keep: if another job was quicker, every job must use its reply.
        self._model.store.refresh()
        for branch in branches:
            self._catch_up(branch)
        due = (key for one in branches for key in self._lacking[one] if key not in self.taken)
        # A repeat waits for a later round: in one batch with its original it could not differ.
        chosen: dict[Request, str] = {}
        for key in sorted(due, key=lambda key: self.requests[key].index):
            request = self.requests[key]
            chosen.setdefault(replace(request, index=0) if request.index else request, key)
        self.taken.update(chosen.values())
        return {key: self.requests[key] for key in chosen.values()}

    def pretend(self, replies: Mapping[str, Reply]) -> None:
        """For an estimate: go on as if these were stored."""
        self.replies |= replies

    def outcomes(self) -> list[T]:
        """In the order of the conversations, once nothing is lacking."""
        return [self._outcomes[number] for number in range(len(self._outcomes))]

    def used(self) -> dict[str, Reply]:
        """In one order, however the replies came in, so that sums over them never differ."""
        return {key: self.replies[key] for key in sorted(self._ranks, key=self._ranks.__getitem__)}

    def _catch_up(self, branch: Branch) -> None:
        for key in self._lacking.pop(branch, []):
            if not self._is_answered(key):
                self._lacking[branch].append(key)
                continue
            self._openings.discard(key)
            for place in self._waiting.pop(key):
                place.lacks -= 1
                self._go_on(place)

    def _go_on(self, place: _Place) -> None:
        while not place.lacks:
            replies = [self.replies[key] if key else UNSUPPORTED for key in place.keys]
            conversation = place.conversation
            try:
                requests = conversation.send(replies) if place.steps else next(conversation)
            except StopIteration as end:
                self._outcomes[place.number] = end.value
                return
            place.steps += 1
            place.keys = [
                self._add(one, place, position) if one else None
                for position, one in enumerate(fitted(self._model, requests))
            ]

    def _add(self, request: Request, place: _Place, position: int) -> str:
        key = self._model.store.key(request)
        rank = request.index, place.steps, place.number, position
        self.requests.setdefault(key, request)
        self._ranks[key] = min(rank, self._ranks.get(key, rank))
        if key not in self._waiting and not self._is_answered(key):
            self._lacking[Branch.of(request)].append(key)
            self._waiting[key] = []
            self._ever_lacking += 1
        if key in self._waiting:
            self._waiting[key].append(place)
            place.lacks += 1
        return key

    def _is_answered(self, key: str) -> bool:
        if key not in self.replies and (stored := self._model.stored(key, self.requests[key])):
            self.replies[key] = stored.spoken()
        return key in self.replies
