"""The fast path for chat models.

The image runs once, as a prefix. Its wordings then go through the model together as one
sequence over that prefix's keys and values. Each token has the position that it would have in
its own prompt and attends only to its own prompt, so there is no padding and no wording can see
another. Wordings that begin alike share those tokens. The replies are then decoded together, those
about several images too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

import torch
from torch.nn.functional import pad
from transformers import DynamicCache

from flout.data.images import ImageRef
from flout.models.backends.local.decoding import Wording, by_image, in_float32, next_tokens
from flout.models.backends.local.split_chat import SplitChat
from flout.models.backends.local.transformers_internals import (
    layers_of,
    masks_by_layer,
    sliding_window,
)

PACK_TOKENS = 256
"""Attention over a pack grows with the square of its length, so more wordings start a new one."""
PACKS_AT_ONCE = 8
"""A step of decoding reads every weight, however few replies it serves."""

Layers = list[tuple[torch.Tensor, torch.Tensor]]
"""Keys and values."""


class Prefix(NamedTuple):
    layers: Layers
    next_position: int

    @property
    def length(self) -> int:
        return self.layers[0][0].shape[2] if self.layers else 0


@dataclass
class Pack:
    """Prompts merged into a tree of tokens, laid out in one row."""

    prefix: Prefix
    tokens: list[int] = field(default_factory=list)
    paths: dict[int, list[int]] = field(default_factory=dict)
    """For each wording's position, where in the row its tokens are."""
    _slots: dict[tuple[int, int], int] = field(default_factory=dict)

    def add(self, position: int, tokens: Sequence[int]) -> None:
        slot, path = -1, []
        for token in tokens:
            slot = self._slots.setdefault((slot, token), len(self.tokens))
            if slot == len(self.tokens):
                self.tokens.append(token)
            path.append(slot)
        self.paths[position] = path

    def visibility(self) -> torch.Tensor:
        """Which slots each slot may attend to: itself, and those before it in its prompt."""
        visible = torch.eye(len(self.tokens), dtype=torch.bool)
        for (parent, _), slot in self._slots.items():
            if parent >= 0:
                visible[slot] |= visible[parent]
        return visible


class Rows(NamedTuple):
    """The latest token of each prompt."""

    hidden: torch.Tensor
    positions: torch.Tensor
    visible: torch.Tensor


class PackedChat:
    def __init__(self, split: SplitChat) -> None:
        self._split, self._chat, self._model = split, split.chat, split.text_model
        self._head = in_float32(split.chat.model.get_output_embeddings())
        self._window = sliding_window(self._model.config)

    def prepare(self, image: ImageRef | None) -> Prefix:
        if image is None:
            return Prefix([], 0)
        opening = self._split.opening(image)
        # A cache of the model's own would drop what a sliding window has passed.
        cache = DynamicCache()
        self._split.run(
            opening.embeddings, opening.positions, [opening.extras], cache=cache, use_cache=True
        )
        return Prefix(layers_of(cache), opening.next_position)

    def decode(self, wordings: Sequence[Wording]) -> Iterator[int]:
        packs = []
        for prefix, positions in by_image(wordings):
            prompts = {
                at: self._tokens(wordings[at].prompt, bool(prefix.layers)) for at in positions
            }
            packs.append(Pack(prefix))
            for position in sorted(positions, key=prompts.__getitem__):
                if len(packs[-1].tokens) >= PACK_TOKENS:
                    packs.append(Pack(prefix))
                packs[-1].add(position, prompts[position])
        for start in range(0, len(packs), PACKS_AT_ONCE):
            yield from self._decode_packs(packs[start : start + PACKS_AT_ONCE], wordings)

    def _tokens(self, prompt: str, with_image: bool) -> list[int]:
        text = self._chat.render(prompt, with_image)
        if not with_image:
            return list(self._chat.inputs(text, None)["input_ids"][0].tolist())
        return self._split.tokens(text)

    def _prefill(self, pack: Pack) -> tuple[Layers, Rows]:
        """The pack's own keys and values, and each prompt's last token."""
        cache, visible, start = _cache([pack.prefix.layers]), pack.visibility(), pack.prefix.length
        positions = pack.prefix.next_position + visible.sum(dim=1) - 1
        hidden = self._forward(cache, pack.tokens, positions, pad(visible, (start, 0), value=True))
        own = [(keys[:, :, start:], values[:, :, start:]) for keys, values in layers_of(cache)]
        last = [path[-1] for path in pack.paths.values()]
        return own, Rows(hidden[last], positions[last], visible[last])

    def _join(self, packs: Sequence[Pack]) -> tuple[Any, Rows]:
        """One cache, in which each prefix stands once, before its own packs."""
        rows: list[Rows] = []
        layers, blocks = [], []
        for _, alike in groupby(packs, lambda pack: id(pack.prefix)):
            of_one_image = list(alike)
            own, last = zip(*map(self._prefill, of_one_image), strict=True)
            prefix, visible = of_one_image[0].prefix, torch.block_diag(*(r.visible for r in last))
            layers += [prefix.layers, *own]
            rows += last
            blocks.append(pad(visible, (prefix.length, 0), value=True))
        hidden, positions, _ = zip(*rows, strict=True)
        return _cache(layers), Rows(
            torch.cat(hidden), torch.cat(positions), torch.block_diag(*blocks)
        )

    def _decode_packs(self, packs: Sequence[Pack], wordings: Sequence[Wording]) -> Iterator[int]:
        cache, (hidden, positions, visible) = self._join(packs)
        running = [one for pack in packs for one in pack.paths]
        while True:
            going_on = []
            tokens = next_tokens(hidden, self._head, [wordings[one] for one in running])
            for row, token in enumerate(tokens):
                if wordings[running[row]].extend(token, self._chat.stop_tokens):
                    going_on.append(row)
                else:
                    yield running[row]
            if not going_on:
                return
            running, positions = [running[row] for row in going_on], positions[going_on] + 1
            visible = torch.cat([visible[going_on], torch.eye(len(running), dtype=torch.bool)], 1)
            tokens = [wordings[position].tokens[-1] for position in running]
            hidden = self._forward(cache, tokens, positions, visible)

    def _forward(
        self, cache: Any, tokens: list[int], positions: torch.Tensor, visible: torch.Tensor
    ) -> torch.Tensor:
        device, dtype = self._model.device, self._model.dtype

        def as_mask(allowed: torch.Tensor) -> torch.Tensor:
            mask = torch.zeros(allowed.shape, dtype=dtype).masked_fill(
                ~allowed, torch.finfo(dtype).min
            )
            return mask[None, None].to(device)

        mask: Any = as_mask(visible)
        if self._window:
            # A token sees its own prompt alone and in order, so counting back gives distances.
            is_near = visible.flip(1).cumsum(1).flip(1) <= self._window
            mask = masks_by_layer(mask, as_mask(visible & is_near))
        output = self._model(
            input_ids=torch.tensor([tokens], device=device),
            attention_mask=mask,
            position_ids=positions[None].to(device),
            cache=cache,
            use_cache=True,
        )
        return output.last_hidden_state[0]


def _cache(parts: Sequence[Layers]) -> Any:
    """The parts one after another."""
    cache = DynamicCache()
    for depth, layer in enumerate(zip(*filter(None, parts), strict=True)):
        cache.update(*(torch.cat(half, dim=2) for half in zip(*layer, strict=True)), depth)
    return cache
