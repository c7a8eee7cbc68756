"""The tiers for any cache: recurrent, convolutional, windowed, or with cross-attention.

An image's prompts form a tree. The model reads each stretch that several have in common once, and
its cache is copied where they part. No prompt is padded while it is read, so every layer sees just
what it would see in the plain loop. The replies are then decoded together.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import torch

from flout.models.backends.local import calls, devices, head
from flout.models.backends.local.calls import Call
from flout.models.backends.local.chat import GeneralChat
from flout.models.backends.local.decoding import Wording, by_start, chosen
from flout.models.backends.local.encoding import Library, Seen
from flout.models.backends.local.features import Shown
from flout.models.backends.local.split_chat import SplitChat, common_length
from flout.models.backends.local.transformers_internals import takes_padding

WORTH_SHARING = 12
"""Tokens. A shorter stretch is quicker to read again than to give a call of its own."""
MOST_ROWS = 64
SHARE_OF_FREE = 0.2
"""For the caches of the replies that are decoded together. Joining them takes as much again."""


class Branch(NamedTuple):
    """Tokens that the model has read."""

    seen: Seen
    tokens: list[int]
    cache: Any


class BranchedChat(SplitChat):
    def __init__(self, chat: GeneralChat, library: Library, shares: bool, batches: bool) -> None:
        """It `shares` prefixes, and `batches` replies."""
        super().__init__(chat, library, shares)
        self._batches, self._can_pad = batches, takes_padding(chat.model)
        self.has_read_anew = False
        """Whether any prompt turned out not to begin with its opening."""

    def prepare_together(self, shown: Sequence[Shown]) -> list[Branch]:
        roots = []
        for one in shown:
            root = Branch(one.seen, [], None)
            if one.start.text:
                opening, call = self.opened(one)
                root = _grown(root, call, opening.length) if opening.length else root
            roots.append(root)
        return roots

    def size(self, prepared: Branch) -> int:
        return calls.bytes_in(prepared.cache)

    def decode(self, wordings: Sequence[Wording]) -> Iterator[int]:
        waiting: dict[int, Call] = {}
        room, used = SHARE_OF_FREE * devices.free_bytes(self.chat.model), 0
        for root, positions in by_start(wordings):
            for position, call, output in self._prompts_read(root, positions, wordings):
                self.chat.replying.begin(wordings[position])
                [token] = self._chosen(output, [wordings[position]])
                if not self.chat.replying.extend(wordings[position], token):
                    yield position
                    continue
                waiting[position] = call = call.followed_by([[token]], output)
                used += calls.bytes_in(call.cache)
                if not self._batches or used > room or len(waiting) == MOST_ROWS:
                    yield from self._replies(waiting, wordings)
                    waiting, used = {}, 0
        yield from self._replies(waiting, wordings)

    def _prompts_read(
        self, root: Branch, positions: list[int], wordings: Sequence[Wording]
    ) -> Iterator[tuple[int, Call, Any]]:
        """Each wording's position, its call, and the model's output for its prompt."""
        ordered = sorted(positions, key=lambda at: wordings[at].prompt)
        size = MOST_ROWS if self.shares else 1
        for start in range(0, len(ordered), size):
            some = {at: self.call(root.seen, wordings[at].prompt) for at in ordered[start:][:size]}
            tokens = {at: call.tokens[0].tolist() for at, call in some.items()}
            is_rooted = all(one[:-1][: len(root.tokens)] == root.tokens for one in tokens.values())
            lacks_images = self.shares and bool(root.seen.images) and not root.tokens
            self.has_read_anew |= lacks_images or not is_rooted
            yield from _read(root if is_rooted else Branch(root.seen, [], None), some, tokens)

    def _replies(self, waiting: Mapping[int, Call], wordings: Sequence[Wording]) -> Iterator[int]:
        alike: dict[Any, dict[int, Call]] = defaultdict(dict)
        for at, call in waiting.items():
            # A layer that attends to the images has no cache in a row without one.
            has_images = bool(wordings[at].prepared.seen.images)
            alike[has_images, self._likeness(call)][at] = call
        for some in alike.values():
            yield from self._together(some, wordings)

    def _likeness(self, call: Call) -> Any:
        """Calls that agree in this can be joined."""
        return 0 if self._can_pad else call.length

    def _joined(self, some: Sequence[Call]) -> Call:
        return calls.replying_together(some)

    def _together(self, waiting: Mapping[int, Call], wordings: Sequence[Wording]) -> Iterator[int]:
        running = list(waiting)
        call = self._joined([*waiting.values()]) if running[1:] else waiting[running[0]]
        while True:
            output = _run(call, call.length - 1)
            now = [wordings[one] for one in running]
            tokens = self._chosen(output, now)
            goes_on = list(map(self.chat.replying.extend, now, tokens))
            yield from (one for one, more in zip(running, goes_on, strict=True) if not more)
            if not (rows := [row for row, more in enumerate(goes_on) if more]):
                return
            call = call.followed_by([[one] for one in tokens], output)
            if len(rows) < len(running):
                call, running = call.only(rows), [running[row] for row in rows]

    def _chosen(self, output: Any, wordings: Sequence[Wording]) -> list[int]:
        logits: torch.Tensor = output.logits.flatten(0, 1)[-len(wordings) :].float()
        return chosen(logits, wordings, self.chat.dtype, self.chat.replying.suppressed)


class UnpaddedChat(BranchedChat):
    """For a model that counts positions by its cache, or looks at the images at every step."""

    def __init__(self, chat: GeneralChat, library: Library) -> None:
        super().__init__(chat, library, shares=False, batches=True)

    def _likeness(self, call: Call) -> Any:
        return call.shapes()

    def _joined(self, some: Sequence[Call]) -> Call:
        return calls.as_rows(some)


def _read(
    branch: Branch, some: Mapping[int, Call], tokens: Mapping[int, list[int]]
) -> Iterator[tuple[int, Call, Any]]:
    """These prompts all begin with the branch."""
    (position, first), *others = some.items()
    if not others:
        call = _continuing(branch, first)
        with branch.seen.encoding():
            output = _run(call, len(branch.tokens))
        yield position, call, output
        return
    # A prompt's last token is left to itself, since its reply follows from that one's logits.
    common = common_length(*(tokens[at][:-1] for at in some))
    # No cut may fall within an image, and only the opening is known to hold them whole.
    can_cut = bool(branch.tokens) or not branch.seen.images
    if can_cut and common - len(branch.tokens) >= WORTH_SHARING:
        branch = _grown(branch, first, common)
    parts: dict[Any, dict[int, Call]] = defaultdict(dict)
    for at, call in some.items():
        is_last = common == call.length - 1
        parts[(at,) if is_last else tokens[at][common]][at] = call
    for part in parts.values():
        yield from _read(branch, part, tokens)


def _continuing(branch: Branch, call: Call) -> Call:
    return call.with_options(cache=deepcopy(branch.cache)) if branch.tokens else call


def _grown(branch: Branch, call: Call, length: int) -> Branch:
    """By the call's tokens, up to this length."""
    call = call.with_options(cache=deepcopy(branch.cache or call.cache)).up_to(length)
    with branch.seen.encoding():
        output = _run(call, len(branch.tokens))
    return Branch(branch.seen, call.tokens[0].tolist(), output.cache)


def _run(call: Call, done: int) -> Any:
    with head.only_at([(row, -1) for row in range(len(call.tokens))]):
        return call.run(done)
