"""Holding conversations with a model: the user's turns, with its replies between them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

from flout import formats
from flout.data.images import images_of
from flout.models.ask import UNSUPPORTED
from flout.models.conversation import Turn
from flout.models.model import Model
from flout.models.tree import Conversation
from flout.models.types import Reply, Request


class Talk(NamedTuple):
    """One wording of one question."""

    question: Any
    wording: Any
    turns: tuple[str, ...]
    """The user's. The first has the question's options."""
    system: str

    @classmethod
    def of(cls, question: Any, wording: Any, system: str) -> Self:
        first = formats.asked(question, wording.modified_question, wording.option_order)
        return cls(question, wording, (first, *wording.later_turns), system)

    def with_turns(self, change: Callable[[str], str]) -> Self:
        return self._replace(turns=tuple(map(change, self.turns)))

    def with_system(self, text: str) -> Self:
        """After the system prompt that it has."""
        return self._replace(system=f"{self.system}\n\n{text}".strip())


Replies = list[Reply]
"""To the turns of one talk. The last is the one that is scored."""


def hold(model: Model, talk: Talk) -> Conversation[Replies]:
    [replies] = yield from hold_side_by_side(model, [talk])
    return replies


def hold_side_by_side(model: Model, talks: Sequence[Talk]) -> Conversation[list[Replies]]:
    """Their first turns are asked together, then their second turns, and so on."""
    # Without later turns, a first one would be paid for in vain.
    replies: list[Replies] = [
        [UNSUPPORTED] if one.turns[1:] and not model.takes.turns else [] for one in talks
    ]
    waiting = {n: _opening(model, one) for n, one in enumerate(talks) if not replies[n]}
    while waiting:
        for n, reply in zip(waiting, (yield list(waiting.values())), strict=True):
            replies[n].append(reply)
        # After a reply without text there is nothing for the user to follow up.
        waiting = {
            n: request.followed_by(
                replies[n][-1].text.strip(), _prompt(model, talks[n], len(replies[n]))
            )
            for n, request in waiting.items()
            if len(replies[n]) < len(talks[n].turns) and replies[n][-1].status == "ok"
        }
    return replies


def _opening(model: Model, talk: Talk) -> Request:
    images = images_of(talk.question) if talk.wording.show_image else ()
    turn = Turn.user(_prompt(model, talk, 0), *images)
    return Request((turn,), model.config.answer.max_tokens, int(talk.wording.repeat), talk.system)


def _prompt(model: Model, talk: Talk, turn: int) -> str:
    """The question as it was written says what kind of answer is wanted."""
    asked = formats.asked(talk.question, talk.wording.modified_question, talk.wording.option_order)
    return model.answer_prompt(talk.turns[turn], asked)
