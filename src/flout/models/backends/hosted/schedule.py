"""The order of requests that lets a server's prompt cache find each image again.

A connection stays with one image, and sends its wordings one after another. A server such as
llama.cpp keeps a prefix in the slot that read it, so a second request at the same time would miss.
An image's later turns go before any new image, while the server still has it.
"""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from flout.models.backends.hosted import prompt_cache
from flout.models.backends.hosted.outgoing import Outgoing
from flout.models.backends.hosted.payload import Payload, payloads
from flout.models.types import Request

WORTH_A_SECOND_SLOT = 8
"""So many wordings have to wait before a server with slots may read their image once more."""


@dataclass(eq=False)
class Subject:
    """The requests that are alike up to their last image, or those without any."""

    opening: prompt_cache.Opening
    waiting: deque[Request]
    images: list[Payload] = field(default_factory=list)
    out: int = 0
    has_reply: bool = False

    def may_be_shared(self, has_slots: bool) -> bool:
        """Whether a spare connection may send its next request while another is out."""
        is_worth_it = not has_slots or len(self.waiting) >= WORTH_A_SECOND_SLOT
        return not self.images or (self.has_reply and is_worth_it)


class Schedule:
    def __init__(self, requests: Sequence[Request]) -> None:
        groups = prompt_cache.by_opening(requests)
        self._new = deque(Subject(opening, deque(one)) for opening, one in groups.items())
        self._reused: set[prompt_cache.Opening] = set()
        self._begun: list[Subject] = []
        self._payloads = lru_cache(1)(payloads)
        self._cached_systems = {
            system
            for system, count in Counter(one.system for one in requests).items()
            if count > 1 and prompt_cache.may_be_long_enough(system)
        }

    def __bool__(self) -> bool:
        return bool(self._new or self._begun)

    def add(self, follow_ups: Sequence[Request]) -> None:
        """Requests that follow from replies about their images."""
        for opening, group in reversed(prompt_cache.by_opening(follow_ups).items()):
            self._new.appendleft(Subject(opening, deque(group), has_reply=True))

    def take(self, has_slots: bool = False) -> tuple[Subject, Request, Outgoing] | None:
        """None while every remaining request has to wait for a reply about its image."""
        subject = next((one for one in self._begun if not one.out), None)
        if subject is None and self._new:
            subject = self._begin()
        subject = subject or next(
            (one for one in self._begun if one.may_be_shared(has_slots)), None
        )
        if subject is None:
            return None
        request = subject.waiting.popleft()
        subject.out += 1
        if not subject.waiting:
            self._begun.remove(subject)
        caches_system = request.system in self._cached_systems
        return subject, request, Outgoing.of(request, subject.images, caches_system)

    def _begin(self) -> Subject:
        subject = self._new.popleft()
        subject.images = list(self._payloads(subject.waiting[0].images))
        if len(subject.waiting) > 1:
            self._reused.add(subject.opening)
        # A provider reads from its cache only for a request that is marked too.
        if subject.images and subject.opening in self._reused:
            subject.images[-1] = replace(subject.images[-1], is_reused=True)
        self._begun.append(subject)
        return subject

    @staticmethod
    def finish(subject: Subject) -> None:
        """One of its requests has ended. After a failure too, since the rest must still go."""
        subject.out -= 1
        subject.has_reply = True
