"""The fast path for chat models.

The image runs once, as a prefix. Its wordings then go through the model together as one
sequence over that prefix's keys and values. Each token has the position that it would have in
its own prompt and attends only to its own prompt, so there is no padding and no wording can see
another. Wordings that begin alike share those tokens.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import torch
from transformers import DynamicCache

from flout.images import ImageRef
from flout.models.backends.local.decoding import Wording, best_tokens, float32_copy
from flout.models.backends.local.split_chat import SplitChat

PACK_TOKENS = 1024
"""Attention over a pack grows with the square of its length, so more wordings start a new one."""


class Prefix(NamedTuple):
    layers: list[tuple[torch.Tensor, torch.Tensor]]
    """Keys and values."""
    next_position: int


@dataclass
class Pack:
    """Prompts merged into a tree of tokens, laid out in one row."""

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


class PackedChat:
    def __init__(self, split: SplitChat) -> None:
        self._split, self._chat, self._model = split, split.chat, split.text_model
        self._head = float32_copy(split.chat.model.get_output_embeddings())

    def prepare(self, image: ImageRef | None) -> Prefix:
        if image is None:
            return Prefix([], 0)
        opening = self._split.opening(image)
        cache = self._model(
            inputs_embeds=opening.embeddings, position_ids=opening.positions, use_cache=True
        ).cache
        return Prefix([(layer.keys, layer.values) for layer in cache.layers], opening.next_position)

    def decode(self, prepared: Prefix, wordings: Sequence[Wording]) -> Iterator[int]:
        prompts = [self._tokens(wording.prompt, bool(prepared.layers)) for wording in wordings]
        packs = [Pack()]
        for position in sorted(range(len(wordings)), key=prompts.__getitem__):
            if len(packs[-1].tokens) >= PACK_TOKENS:
                packs.append(Pack())
            packs[-1].add(position, prompts[position])
        for pack in packs:
            yield from self._decode_pack(prepared, pack, wordings)

    def _tokens(self, prompt: str, with_image: bool) -> list[int]:
        text = self._chat.render(prompt, with_image)
        if not with_image:
            return list(self._chat.inputs(text, None)["input_ids"][0].tolist())
        return self._split.tokens(text)

    def _decode_pack(
        self, prefix: Prefix, pack: Pack, wordings: Sequence[Wording]
    ) -> Iterator[int]:
        cache = DynamicCache()
        for layer, (keys, values) in enumerate(prefix.layers):
            cache.update(keys, values, layer)
        visible = pack.visibility()
        shared = torch.ones(len(visible), cache.get_seq_length(), dtype=torch.bool)
        visible = torch.cat([shared, visible], dim=1)
        forward = partial(self._forward, cache, prefix.next_position - shared.shape[1])
        running = list(pack.paths)
        last = [pack.paths[position][-1] for position in running]
        hidden, visible = forward(pack.tokens, visible)[last], visible[last]
        while True:
            going_on = []
            for row, token in enumerate(best_tokens(hidden, self._head)):
                if wordings[running[row]].extend(token, self._chat.stop_tokens):
                    going_on.append(row)
                else:
                    yield running[row]
            if not going_on:
                return
            running = [running[row] for row in going_on]
            visible = torch.cat([visible[going_on], torch.eye(len(running), dtype=torch.bool)], 1)
            hidden = forward([wordings[p].tokens[-1] for p in running], visible)

    def _forward(
        self, cache: Any, shift: int, tokens: list[int], visible: torch.Tensor
    ) -> torch.Tensor:
        device, dtype = self._model.device, self._model.dtype
        mask = torch.zeros(visible.shape, dtype=dtype).masked_fill(~visible, torch.finfo(dtype).min)
        output = self._model(
            input_ids=torch.tensor([tokens], device=device),
            attention_mask=mask[None, None].to(device),
            position_ids=(visible.sum(dim=1) - 1 + shift)[None].to(device),
            cache=cache,
            use_cache=True,
        )
        return output.last_hidden_state[0]
