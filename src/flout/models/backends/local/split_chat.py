"""A chat model split in two: an opening that holds the image, and the text that follows it.

The opening is the same for every wording, and no training changes it.
"""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch

from flout.data.images import ImageRef
from flout.models.backends.local.chat import GeneralChat
from flout.models.backends.local.decoding import offloading
from flout.models.backends.local.features import Features, Shown, features_of, read
from flout.models.backends.local.transformers_internals import ChatParts, sliding_window

PROVEN = {
    ("idefics3", "llama"),
    ("llava", "llama"),
    ("qwen2_vl", "qwen2_vl_text"),
    ("qwen2_5_vl", "qwen2_5_vl_text"),
    ("qwen3_vl", "qwen3_vl_text"),
    ("gemma3", "gemma3_text"),
    ("internvl", "qwen2"),
    ("internvl", "qwen3"),
    ("llava_onevision", "qwen2"),
    ("smolvlm", "llama"),
}
"""(model type, text model type) pairs that the tests compare with plain `generate`."""


class Opening(NamedTuple):
    embeddings: torch.Tensor
    positions: torch.Tensor
    """One row of them; for Qwen-VL three, on which an image takes fewer positions than tokens."""
    extras: Mapping[str, torch.Tensor] = {}
    """What else the architecture needs to know of the image."""

    @property
    def next_position(self) -> int:
        return int(self.positions.max()) + 1


class SplitChat:
    def __init__(
        self, chat: GeneralChat, features: Path | None, limit_mb: int | None = None
    ) -> None:
        self.chat, self._features, self._opening = chat, features, _opening(chat, "")
        self._parts = ChatParts(chat.model)
        self.text_model, self.run = self._parts.text_model, self._parts.run
        self._limit_mb = limit_mb
        self._opening_length = len(self._encode_text(self._opening))

    @staticmethod
    def obstacle(chat: GeneralChat) -> str | None:
        """Why this model cannot be split, if it cannot."""
        config, text = chat.model.config, chat.model.config.get_text_config()
        if (config.model_type, text.model_type) not in PROVEN:
            return f"the fast path is not proven on the architecture '{config.model_type}'"
        if offloaded := offloading(chat.model):
            return offloaded
        if sliding_window(text) and config.model_type != "gemma3":
            return "it has layers with sliding attention"
        if _opening(chat, "one question") != _opening(chat, "another"):
            return "its chat template does not put the image before the question"
        return None

    def opening(self, image: ImageRef) -> Opening:
        return self.opening_of(self.read(image))

    def read(self, image: ImageRef) -> Shown:
        return read(image, partial(self.chat.processed, self._opening), self._features)

    @torch.no_grad()
    def opening_of(self, shown: Shown) -> Opening:
        stored = features_of(shown, self._encode_image, self._features, self._limit_mb)
        found = {name: one.to(self.text_model.device) for name, one in stored.items()}
        embeddings = found.pop("features")
        in_order = torch.arange(embeddings.shape[1], device=embeddings.device)[None]
        return Opening(embeddings, found.pop("positions", in_order), found)

    def tokens(self, text: str) -> list[int]:
        """Of a rendered conversation with an image, those after the opening."""
        return self._encode_text(text)[self._opening_length :]

    def _encode_text(self, text: str) -> list[int]:
        return list(self.chat.processor.tokenizer.encode(text, add_special_tokens=False))

    def _encode_image(self, inputs: Any) -> Features:
        return self._parts.text_model_input(self.chat.on_device(inputs))


def _opening(chat: GeneralChat, prompt: str) -> str:
    """The rendered conversation up to and including the image."""
    before, image, _ = chat.render(prompt, True).partition(chat.processor.image_token)
    return before + image
