"""A remedy stands between the user and the model. Each built-in one is a file in `remedies/`."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from flout import limits, registry
from flout.answering.talks import Replies, Talk, hold
from flout.errors import PluginError
from flout.models.model import Model
from flout.models.tree import Conversation


class BuiltIn(NamedTuple):
    hold: Callable[[Model, Talk], Conversation[Replies]]
    """In place of `talks.hold`."""
    does: str
    """With its exact text, so that a user can take it away."""
    calls: int = 1
    """For each of the user's turns."""


def hold_with_remedy(model: Model, talks: Sequence[Talk]) -> list[Conversation[Replies]]:
    """With the one that the model has in place, if any. `Model` applies a prompt template."""
    remedy = model.config.answer.remedy
    if remedy and remedy.system:
        talks = [one.with_system(remedy.system) for one in talks]
    if not (remedy and remedy.function):
        return [hold(model, one) for one in talks]
    found = registry.REMEDIES.load_entry(remedy.function)
    if isinstance(found, BuiltIn):
        return [found.hold(model, one) for one in talks]
    registry.check_call(found, "text")
    return [hold(model, one.with_turns(_checked(found, remedy.name))) for one in talks]


def _checked(clean: Callable[[str], Any], name: str) -> Callable[[str], str]:
    def cleaned(text: str) -> str:
        if not isinstance(found := clean(text), str):
            raise PluginError(
                f"The remedy {name} has to return text, but for {text[:80]!r} it returned "
                f"{type(found).__name__}."
            )
        if len(found) > len(text) + limits.PROMPT_LENGTH:
            raise PluginError(
                f"The remedy {name} added over {limits.PROMPT_LENGTH:,} characters to a turn."
            )
        return found

    return cleaned
