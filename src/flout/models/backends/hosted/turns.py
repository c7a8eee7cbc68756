"""The order of requests that lets a server's prompt cache find each image again.

A connection stays with one image, and sends its wordings one after another. A server such as
llama.cpp keeps a prefix in the slot that read it, so a second request at the same time would miss.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from flout.models.backends.hosted.payload import Payload, payload
from flout.models.types import Request

WORTH_A_SECOND_SLOT = 8
"""So many wordings have to wait before a server with slots may read their image once more."""


@dataclass(eq=False)
class Subject:
    """The requests about one image, or those without any."""

    waiting: deque[Request]
    out: int = 0
    has_reply: bool = False

    @cached_property
    def image(self) -> Payload | None:
        shown = self.waiting[0].image
        return replace(payload(shown), is_reused=len(self.waiting) > 1) if shown else None

    def may_be_shared(self, has_slots: bool) -> bool:
        """Whether a spare connection may send its next request while another is out."""
        is_worth_it = not has_slots or len(self.waiting) >= WORTH_A_SECOND_SLOT
        return self.image is None or (self.has_reply and is_worth_it)


class Turns:
    def __init__(self, requests: Sequence[Request]) -> None:
        by_image: dict[str, deque[Request]] = defaultdict(deque)
        # Wordings that begin alike follow each other, and so share a longer prefix.
        for request in sorted(requests, key=lambda one: one.prompt):
            by_image[request.image.sha256 if request.image else ""].append(request)
        self._new = deque(Subject(by_image[one]) for one in sorted(by_image))
        self._begun: list[Subject] = []

    def __bool__(self) -> bool:
        return bool(self._new or self._begun)

    def take(self, has_slots: bool = False) -> tuple[Subject, Request, Payload | None] | None:
        """None while every remaining request has to wait for a reply about its image."""
        subject = next((one for one in self._begun if not one.out), None)
        if subject is None and self._new:
            self._begun.append(subject := self._new.popleft())
        subject = subject or next(
            (one for one in self._begun if one.may_be_shared(has_slots)), None
        )
        if subject is None:
            return None
        image, request = subject.image, subject.waiting.popleft()
        subject.out += 1
        if not subject.waiting:
            self._begun.remove(subject)
        return subject, request, image

    @staticmethod
    def finish(subject: Subject) -> None:
        """One of its requests has ended. After a failure too, since the rest must still go."""
        subject.out -= 1
        subject.has_reply = True
