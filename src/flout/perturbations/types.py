"""What passes between the rewriting loop, the ways of rewriting, and the modifiers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from flout.models.model import Model


class Draft(NamedTuple):
    text: str
    category: str | None
    added: str | None = None
    """The modifier's words, where they are known rather than left to a comparison."""


class Attempt(NamedTuple):
    """A prompt, and how to make a rewrite from the reply. None means that the reply is no use."""

    prompt: str
    read: Callable[[str], Draft | None]


class Task(NamedTuple):
    """One question that needs one kind of modifier."""

    question: str
    modifier: str
    template: str
    seed: int


class Outcome(NamedTuple):
    draft: Draft | None
    status: str
    reply: str | None


class Rewriter(Protocol):
    """A module behind the `rewrite` setting."""

    PROBES: bool
    """A probe gets a short reply, and never repeats an earlier prompt."""

    def attempt(self, task: Task, earlier: Sequence[Outcome], model: Model) -> Attempt | None:
        """What to try after these failures; None if nothing is left."""
