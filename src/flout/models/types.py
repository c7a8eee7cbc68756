"""What passes between `ask` and a backend."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

from flout.formats.thinking import without_thinking
from flout.models.conversation import Request as Request
from flout.workspace import Workspace

TOKEN_LIMIT = "token_limit"
"""In a reply's `usage`: the limit that flout added to a request without one; 0 for none.

For a local model it is the limit on thinking.
"""


@dataclass(frozen=True)
class Reply:
    text: str
    status: str
    """`ok`, `refused`, `truncated` (cut off before any text), `empty` or `missing`; or
    `unsupported`, if the model cannot take the request and so was not asked."""
    cut_off: bool = False
    model_version: str = ""
    usage: Mapping[str, Any] = field(default_factory=dict)
    tier: str | None = field(default=None, compare=False)
    """The provider's word for how fast it served the reply, which decides the price."""
    log_probs: Mapping[str, float] = field(default_factory=dict, compare=False)
    """From `log_probs.of_answers`, where the model gives probabilities."""

    @classmethod
    def of(cls, text: str, *, cut_off: bool, refused: bool = False, **details: Any) -> Self:
        # Half an emoji can be stored as JSON, but would then stop every write to parquet.
        text = text.encode(errors="replace").decode()
        status = "ok" if text.strip() else "truncated" if cut_off else "empty"
        return cls(text, "refused" if refused else status, cut_off, **details)

    def spoken(self) -> Self:
        """Without the thinking that a server or a local model left in the text."""
        text = without_thinking(self.text)
        if self.status != "ok" or text == self.text:
            return self
        return replace(
            self, text=text, status="ok" if text else "truncated" if self.cut_off else "empty"
        )


@dataclass(frozen=True)
class Pin:
    """What a model's name stood for when the study first needed it."""

    revision: str | None = None
    folder: str | None = None
    follows_instructions: bool = True
    base: Mapping[str, Any] | None = None
    """For a LoRA adapter: the `id`, `revision` and `folder` of the model that it changes."""
    resolved: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The commit that each branch or tag stood for."""
    traits: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """For a local model, what `backends/local/traits.py` found in its files."""

    def is_tiled(self, tiling: bool | str) -> bool:
        """Whether a local model's images are cut into tiles under this value of `tiling`."""
        return tiling == "always" or bool(tiling and self.traits.get("tiles"))


FollowUps = Callable[[], Sequence[Request]]
"""Gives the requests that have followed from the replies that were yielded since its last call."""


class Backend(Protocol):
    """A loaded model. It may also have:

    - `images_at_once`, if it keeps so many of the latest images between calls. A study is then
      asked in parts of that many images, and the number is read anew for each;
    - `replies_with_follow_ups(requests, follow_ups)`, if it can take more requests while it works.
    """

    def replies(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        """Take all the requests, and yield each reply as it finishes, in any order."""


class BackendModule(Protocol):
    """The module behind a `backend`. It may also have:

    - `takes(config, pin)`, which gives a `conversation.Takes`; without it, every request is single;
    - `is_outgrown(config, request, reply)`, if a stored reply can call for a new one;
    - `settled(config, pin, workspace)`, which gives the config with its open choices made;
    - `has_loose_ends(config, pin, workspace)`, if it has work to finish with nothing to ask.

    Importing one must be quick: a job whose replies are all stored never calls `load`.
    """

    IMAGES_HELD: int | None
    """How many images stay prepared between calls; None where that saves nothing."""
    PROBE_TOKENS: int | None
    """A limit for a reply of a word or two; None where thinking would use it up."""

    def pin(self, config: Any) -> Pin: ...

    def identity(self, config: Any, pin: Pin) -> dict[str, Any]:
        """Everything about the model that changes a reply."""

    def load(self, config: Any, pin: Pin, workspace: Workspace) -> Backend:
        """A backend that keeps no files may leave out `workspace`."""
