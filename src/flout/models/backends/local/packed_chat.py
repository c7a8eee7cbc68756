"""The fast path for chat models.

The image runs once, as a prefix. Its wordings then go through the model together as one
sequence over that prefix's keys and values. Each token has the position that it would have in
its own prompt and attends only to its own prompt, so there is no padding and no wording can see
another. Wordings that begin alike share those tokens.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from PIL.Image import Image
from transformers import DynamicCache

from flout.images import ImageRef
from flout.models.backends.local.chat import GeneralChat
from flout.models.backends.local.decoding import Wording, best_tokens, float32_copy
from flout.models.backends.local.features import encoded

PROVEN = {("idefics3", "llama")}
"""(model type, text model type) pairs that the tests compare with plain `generate`."""

PACK_TOKENS = 1024
"""Attention over a pack grows with the square of its length, so more wordings start a new one."""

Prefix = list[tuple[torch.Tensor, torch.Tensor]]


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
    def __init__(self, chat: GeneralChat, features: Path | None) -> None:
        self._chat, self._model, self._features = chat, chat.model.model, features
        self._head = float32_copy(chat.model.get_output_embeddings())
        self._opening = _opening(chat, "")

    @staticmethod
    def obstacle(chat: GeneralChat) -> str | None:
        """Why this model has to take the general path, if it has to."""
        config = chat.model.config
        if (config.model_type, config.get_text_config().model_type) not in PROVEN:
            return f"the fast path is not proven on the architecture '{config.model_type}'"
        if _opening(chat, "one question") != _opening(chat, "another"):
            return "its chat template does not put the image before the question"
        return None

    def prepare(self, image: ImageRef | None) -> Prefix:
        if image is None:
            return []
        opening = encoded(image, self._encode, self._features).to(self._model.device)
        cache = self._model.text_model(inputs_embeds=opening, use_cache=True).cache
        return [(layer.keys, layer.values) for layer in cache.layers]

    def _encode(self, image: Image) -> torch.Tensor:
        """The embeddings of the opening, with the image's features in their places."""
        inputs = self._chat.inputs(self._opening, image)
        tiles = self._model.get_image_features(
            inputs["pixel_values"], inputs["pixel_attention_mask"], return_dict=True
        ).pooler_output
        embeddings = self._model.get_input_embeddings()(inputs["input_ids"])
        return self._model.inputs_merger(inputs["input_ids"], embeddings, torch.cat(tiles))

    def decode(self, prepared: Prefix, wordings: Sequence[Wording]) -> Iterator[int]:
        prompts = [self._tokens(wording.prompt, bool(prepared)) for wording in wordings]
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
        # The opening ends in a special token, so the rest tokenises alone as it would in place.
        rest = text.removeprefix(self._opening)
        return list(self._chat.processor.tokenizer.encode(rest, add_special_tokens=False))

    def _decode_pack(
        self, prefix: Prefix, pack: Pack, wordings: Sequence[Wording]
    ) -> Iterator[int]:
        cache = DynamicCache()
        for layer, (keys, values) in enumerate(prefix):
            cache.update(keys, values, layer)
        visible = pack.visibility()
        shared = torch.ones(len(visible), cache.get_seq_length(), dtype=torch.bool)
        visible = torch.cat([shared, visible], dim=1)
        running = list(pack.paths)
        last = [pack.paths[position][-1] for position in running]
        hidden, visible = self._forward(pack.tokens, visible, cache)[last], visible[last]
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
            hidden = self._forward([wordings[p].tokens[-1] for p in running], visible, cache)

    def _forward(self, tokens: list[int], visible: torch.Tensor, cache: Any) -> torch.Tensor:
        device, dtype = self._model.device, self._model.dtype
        mask = torch.zeros(visible.shape, dtype=dtype).masked_fill(~visible, torch.finfo(dtype).min)
        output = self._model.text_model(
            input_ids=torch.tensor([tokens], device=device),
            attention_mask=mask[None, None].to(device),
            position_ids=(visible.sum(dim=1) - 1)[None].to(device),
            cache=cache,
            use_cache=True,
        )
        return output.last_hidden_state[0]


def _opening(chat: GeneralChat, prompt: str) -> str:
    """The rendered conversation up to and including the image."""
    before, image, _ = chat.render(prompt, True).partition(chat.processor.image_token)
    return before + image
