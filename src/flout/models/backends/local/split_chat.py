"""A chat model's prompt split in two: an opening that holds the images, and the text after it."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

from flout.errors import ModelError
from flout.models.backends.local.calls import Call
from flout.models.backends.local.chat import GeneralChat
from flout.models.backends.local.decoding import Asked, Wording
from flout.models.backends.local.encoding import Library, Seen
from flout.models.backends.local.features import Shown, Start
from flout.models.conversation import Request

_SPACE = re.compile(r"\s*")


class Opening(NamedTuple):
    seen: Seen
    tokens: list[int]
    """As the processor gives them."""
    written: list[int]
    """As the tokenizer alone gives them, with a mark in the place of each image, if that helps."""

    @property
    def length(self) -> int:
        return len(self.tokens)


class SplitChat:
    """What the tiers above the plain loop have in common."""

    def __init__(self, chat: GeneralChat, library: Library, shares: bool = True) -> None:
        """Unless it `shares`, every opening is empty."""
        self.chat, self.library, self.shares = chat, library, shares

    def asked(self, request: Request) -> Asked:
        prompt, opening = self.chat.template.written(request), ""
        if self.shares and request.images and (mark := self.chat.template.image_mark):
            before, found, rest = prompt.rpartition(mark)
            # What a processor writes for an image may end in space, and merge with what follows.
            opening = before + found + rest[: _SPACE.match(rest).end()]  # type: ignore[union-attr]
        return Asked(request, Start.of(request.images, opening, prompt), prompt)

    def read(self, start: Start) -> Shown:
        seen = self.library.seen(start.images)
        return Shown(start, seen, self._processed(seen, start.example))

    def length(self, shown: Shown) -> int:
        inputs = shown.inputs.get("input_ids")
        return 0 if inputs is None or not shown.start.images else int(inputs.shape[1])

    def text(self, wording: Wording) -> str:
        return self.chat.text(wording)

    def call(self, seen: Seen, prompt: str) -> Call:
        return self._call(seen, self._processed(seen, prompt))

    def opened(self, shown: Shown) -> tuple[Opening, Call]:
        """The start's opening, and the call for its example."""
        start, call = shown.start, self._call(shown.seen, shown.inputs)
        if not start.text:
            return Opening(shown.seen, [], []), call
        tokens, written = call.tokens[0].tolist(), self.written(start.example)
        following = len(written) - common_length(written, self.written(start.text.rstrip()))
        if 0 < following <= common_length(tokens[::-1], written[::-1]):
            return Opening(shown.seen, tokens[:-following], written[:-following]), call
        # The processor changes the text after the mark too, so only it can tokenize a prompt.
        other = f"{start.text}Ocelot {start.example.removeprefix(start.text)}"
        end = common_length(tokens[:-1], self._tokens(shown.seen, other))
        marks = self.chat.processor.tokenizer.added_tokens_decoder
        length = max((at + 1 for at in range(end) if tokens[at] in marks), default=0)
        return Opening(shown.seen, tokens[:length], []), call

    def after(self, opening: Opening, prompt: str) -> list[int]:
        """The prompt's tokens that follow the opening."""
        head = opening.written
        if head and (written := self.written(prompt))[: len(head)] == head:
            return written[len(head) :]
        tokens = self._tokens(opening.seen, prompt)
        if tokens[: opening.length] != opening.tokens:
            raise ModelError(
                f"The processor gives the images of '{prompt[-200:]}' other tokens than in "
                "another wording. Set `fast: false` for this model."
            )
        return tokens[opening.length :]

    def written(self, text: str) -> list[int]:
        return list(self.chat.processor.tokenizer.encode(text, add_special_tokens=False))

    def _tokens(self, seen: Seen, prompt: str) -> list[int]:
        return list(self._processed(seen, prompt)["input_ids"][0].tolist())

    def _processed(self, seen: Seen, prompt: str) -> Any:
        return seen.processed(partial(self.chat.processed, prompt))

    def _call(self, seen: Seen, inputs: Any) -> Call:
        with seen.encoding():
            return Call.of(self.chat.model, self.chat.on_device(inputs))


def common_length(*rows: Sequence[int]) -> int:
    """Of the beginning that all have."""
    return sum(1 for _ in takewhile(lambda one: len(set(one)) == 1, zip(*rows, strict=False)))
