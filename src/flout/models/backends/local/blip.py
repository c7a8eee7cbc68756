"""The fast path for BLIP-VQA.

The image, and its keys and values for cross-attention, are computed once. The questions then run
as one padded batch, and the answers about several images are decoded together. This walks the text
layers itself because transformers' `generate` lets the answer attend to a question's padding, which
makes a reply depend on the rest of its batch.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from PIL.Image import Image
from PIL.Image import new as new_image
from torch.nn.utils.rnn import pad_sequence

from flout.errors import ModelError
from flout.models.backends.local import features, layouts
from flout.models.backends.local.decoding import (
    Asked,
    Wording,
    by_start,
    chosen,
    in_float32,
)
from flout.models.backends.local.devices import for_inputs
from flout.models.backends.local.features import Flat, Shown, Start
from flout.models.backends.local.transformers_internals import BlipLayer, BlipParts, KeysValues
from flout.models.conversation import Request, Takes

BATCH = 64


class Blip:
    def __init__(
        self,
        model: Any,
        processor: Any,
        folder: Path | None,
        limit_mb: int | None = None,
        is_sized: bool = False,
    ) -> None:
        """`is_sized` says that `decode` gets no more wordings than fit into memory at once."""
        self._model, self._processor, self._folder = model, processor, folder
        self._parts, self._limit_mb = BlipParts(model), limit_mb
        self._head = in_float32(self._parts.head)
        self._is_sized = is_sized

    def asked(self, request: Request) -> Asked:
        return _asked(request)

    def read(self, start: Start) -> Shown:
        if not start.images:
            return Shown(start, inputs=self._pixels([_blank()]))
        if stored := features.stored(start.images, self._folder):
            return Shown(start, stored["encoded"][0].value())
        return Shown(start, inputs=features.processed(start.images, self._pixels))

    def length(self, shown: Shown) -> int:
        vision = self._model.config.vision_config
        return int((vision.image_size // vision.patch_size) ** 2 + 1)

    def prepare_together(self, shown: Sequence[Shown]) -> list[list[KeysValues]]:
        return [_memory(self._parts.encoder, self._encoded(one)) for one in shown]

    def size(self, prepared: list[KeysValues]) -> int:
        return sum(keys.nbytes + values.nbytes for keys, values in prepared)

    def _pixels(self, images: list[Image]) -> torch.Tensor:
        return self._processor(images=images, return_tensors="pt")["pixel_values"]

    def _encoded(self, shown: Shown) -> torch.Tensor:
        if shown.seen is not None:
            return shown.seen.to(self._model.device)
        pixels = shown.inputs.to(self._model.device, self._model.dtype)
        found = self._parts.encode_image(pixels)[0]
        features.store(
            shown.start.images, {"encoded": [Flat.of(found)]}, self._folder, self._limit_mb
        )
        return found

    def decode(self, wordings: Sequence[Wording]) -> Iterator[int]:
        waiting: dict[int, torch.Tensor] = {}
        for image, positions in by_start(wordings):
            positions.sort(key=lambda position: len(wordings[position].prompt))
            for start in range(0, len(positions), BATCH):
                batch = positions[start : start + BATCH]
                states = self._encode_questions(image, [wordings[one].prompt for one in batch])
                waiting |= zip(batch, states, strict=True)
                if len(waiting) >= BATCH and not self._is_sized:
                    yield from self._answer(waiting, wordings)
                    waiting = {}
        if waiting:
            yield from self._answer(waiting, wordings)

    def text(self, wording: Wording) -> str:
        return str(
            self._processor.tokenizer.decode(wording.tokens, skip_special_tokens=True)
        ).strip()

    def _encode_questions(self, image: list[KeysValues], prompts: list[str]) -> list[torch.Tensor]:
        """Each question's states, without padding."""
        batch = self._processor.tokenizer(
            prompts, padding=True, split_special_tokens=True, return_tensors="pt"
        ).to(self._model.device)
        limit = self._model.config.text_config.max_position_embeddings
        if batch["input_ids"].shape[1] > limit:
            raise ModelError(f"BLIP-VQA reads at most {limit} tokens: '{prompts[-1][:80]}...'")
        real = batch["attention_mask"].bool()[:, None, None, :]
        hidden = self._parts.embed_question(input_ids=batch["input_ids"])
        for layer, seen in zip(self._parts.encoder, image, strict=True):
            hidden = layer.own.attend(hidden, layer.own.keys_values(hidden), real)
            # Every token sees the same image, so the batch can attend to it as one row.
            one_row = layer.cross.attend(hidden.flatten(0, 1)[None], seen, None)
            hidden = layer.feed_forward(one_row.view_as(hidden))
        return [row[kept] for row, kept in zip(hidden, real.flatten(1), strict=True)]

    def _answer(self, asked: dict[int, torch.Tensor], wordings: Sequence[Wording]) -> Iterator[int]:
        """`asked` has the states of each wording's question, by its position."""
        states = list(asked.values())
        marks = [torch.ones_like(one[:, 0], dtype=torch.bool) for one in states]
        real = pad_sequence(marks, batch_first=True)[:, None, None, :]
        questions = _memory(self._parts.decoder, pad_sequence(states, batch_first=True))
        past = [(keys[:, :, :0], values[:, :, :0]) for keys, values in questions]
        stop_tokens = {self._model.config.text_config.sep_token_id}
        running = list(asked)
        tokens = [self._parts.start_token] * len(running)
        while running:
            ids = torch.tensor(tokens, device=self._model.device)[:, None]
            position = torch.full_like(ids, past[0][0].shape[2])
            hidden = self._parts.embed_answer(input_ids=ids, position_ids=position)
            for depth, layer in enumerate(self._parts.decoder):
                (keys, values), new = past[depth], layer.own.keys_values(hidden)
                past[depth] = torch.cat([keys, new[0]], dim=2), torch.cat([values, new[1]], dim=2)
                hidden = layer.own.attend(hidden, past[depth], None)
                hidden = layer.cross.attend(hidden, questions[depth], real)
                hidden = layer.feed_forward(hidden)
            hidden = self._parts.before_head(hidden[:, 0])
            logits = self._head(hidden.float().to(self._head.device))
            tokens = chosen(logits, [wordings[one] for one in running], hidden.dtype)
            going_on = []
            for row, token in enumerate(tokens):
                if wordings[running[row]].extend(token, stop_tokens):
                    going_on.append(row)
                else:
                    yield running[row]
            running, tokens = [running[row] for row in going_on], [tokens[row] for row in going_on]
            past, questions, real = (
                _rows(past, going_on),
                _rows(questions, going_on),
                real[going_on],
            )


class PlainBlip:
    """One `generate` call per wording."""

    def __init__(self, model: Any, processor: Any) -> None:
        self._model, self._processor = model, processor

    def asked(self, request: Request) -> Asked:
        return _asked(request)

    def prepare(self, start: Start) -> Image:
        return start.images[0].open() if start.images else _blank()

    def text(self, wording: Wording) -> str:
        return str(
            self._processor.tokenizer.decode(wording.tokens, skip_special_tokens=True)
        ).strip()

    def decode(self, wordings: Sequence[Wording]) -> Iterator[int]:
        for position, wording in enumerate(wordings):
            inputs = self._processor(
                images=wording.prepared,
                text=wording.prompt,
                split_special_tokens=True,
                return_tensors="pt",
            )
            output = self._model.generate(
                **inputs.to(for_inputs(self._model), dtype=self._model.dtype),
                max_new_tokens=wording.max_tokens,
                return_dict_in_generate=True,
                output_logits=True,
            )
            for logits in output.logits:
                [token] = chosen(logits, [wording], self._model.dtype)
                if not wording.extend(token, {self._model.config.text_config.sep_token_id}):
                    break
            yield position


def _asked(request: Request) -> Asked:
    return Asked(request, Start.of(request.images), layouts.fitted(request, Takes()).prompt)


def _blank() -> Image:
    """BLIP-VQA has no way to read a question alone."""
    return new_image("RGB", (64, 64), "gray")


def _memory(layers: list[BlipLayer], states: torch.Tensor) -> list[KeysValues]:
    return [layer.cross.keys_values(states) for layer in layers]


def _rows(layers: list[KeysValues], rows: list[int]) -> list[KeysValues]:
    return [(keys[rows], values[rows]) for keys, values in layers]
