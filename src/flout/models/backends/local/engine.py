"""Load a local model, choose its path, and feed it one image at a time."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch

from flout.config.models import LocalModel
from flout.models.backends.local import kernels
from flout.models.backends.local.blip import Blip
from flout.models.backends.local.chat import GeneralChat
from flout.models.backends.local.decoding import Decoder, Wording, halved
from flout.models.backends.local.loading import load
from flout.models.backends.local.packed_chat import PackedChat
from flout.models.backends.local.split_chat import SplitChat
from flout.models.types import Pin, Reply, Request

log = logging.getLogger(__name__)

MAX_TOKENS = 256
"""For a request that sets no limit: a small model can ramble for ever."""


class Engine:
    def __init__(
        self, config: LocalModel, pin: Pin, images_held: int, features: Path | None
    ) -> None:
        self._version = f"{(pin.base or {}).get('id', config.id)}@{pin.revision}"
        self.model, self.processor = load(config, pin)
        self.decoder = _decoder(config, self.model, self.processor, features)
        if not isinstance(self.decoder, GeneralChat):
            kernels.use_in(self.model)
        self._batch: int | None = None
        self._prepared = lru_cache(images_held)(self.decoder.prepare)

    @torch.inference_mode()
    def replies(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        by_image: dict[str | None, list[Request]] = defaultdict(list)
        for request in requests:
            by_image[request.image.sha256 if request.image else None].append(request)
        for group in by_image.values():
            while group:
                wordings = [
                    Wording(one.prompt, one.max_tokens or MAX_TOKENS)
                    for one in group[: self._batch]
                ]
                done = set()
                try:
                    for position in self.decoder.decode(self._prepared(group[0].image), wordings):
                        done.add(position)
                        yield group[position], self._reply(wordings[position])
                except torch.OutOfMemoryError:
                    self._prepared.cache_clear()
                    self._batch = halved(len(wordings), "wordings")
                group = [one for position, one in enumerate(group) if position not in done]

    def _reply(self, wording: Wording) -> Reply:
        return Reply.of(
            self.processor.tokenizer.decode(wording.tokens, skip_special_tokens=True).strip(),
            cut_off=not wording.ended,
            model_version=self._version,
        )


def _decoder(config: LocalModel, model: Any, processor: Any, features: Path | None) -> Decoder:
    setting = f"{config.id} on {model.device} in {config.dtype}"
    if model.config.model_type == "blip":
        log.info("%s takes the fast path.", setting)
        return Blip(model, processor, features)
    chat = GeneralChat(model, processor, config.tiling)
    if not chat.tiling:
        log.info("%s has no tiling switch; its processor's own layout applies.", config.id)
    if obstacle := SplitChat.obstacle(chat):
        log.warning("%s takes the general path, a `generate` call each: %s.", setting, obstacle)
        return chat
    log.info("%s takes the fast path.", setting)
    return PackedChat(SplitChat(chat, features))
