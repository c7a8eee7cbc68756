"""Load a local model, choose its path, and feed it one image at a time."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
import transformers

from flout import hub
from flout.config.models import LocalModel
from flout.errors import ModelError
from flout.models.backends.local.blip import Blip
from flout.models.backends.local.chat import GeneralChat
from flout.models.backends.local.decoding import Decoder, Wording
from flout.models.backends.local.packed_chat import PackedChat
from flout.models.types import Pin, Reply, Request

log = logging.getLogger(__name__)

MAX_TOKENS = 256
"""For a request that sets no limit: a small model can ramble for ever."""


class Engine:
    def __init__(
        self, config: LocalModel, pin: Pin, images_held: int, features: Path | None
    ) -> None:
        self._version = f"{config.id}@{pin.revision}"
        self.model, self.processor = _load(config, pin)
        self.decoder = _decoder(config, self.model, self.processor, features)
        self._prepared = lru_cache(images_held)(self.decoder.prepare)

    @torch.inference_mode()
    def replies(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        by_image: dict[str | None, list[Request]] = defaultdict(list)
        for request in requests:
            by_image[request.image.sha256 if request.image else None].append(request)
        for group in by_image.values():
            wordings = [Wording(one.prompt, one.max_tokens or MAX_TOKENS) for one in group]
            for position in self.decoder.decode(self._prepared(group[0].image), wordings):
                yield group[position], self._reply(wordings[position])

    def _reply(self, wording: Wording) -> Reply:
        return Reply.of(
            self.processor.tokenizer.decode(wording.tokens, skip_special_tokens=True).strip(),
            cut_off=not wording.ended,
            model_version=self._version,
        )


def resolve_device(setting: str) -> torch.device:
    if setting == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    device = torch.device(setting)
    present = {"cpu": 1, "cuda": torch.cuda.device_count(), "mps": torch.mps.device_count()}
    if (device.index or 0) >= present[device.type]:
        raise ModelError(f"`device: {setting}` is set, but PyTorch finds no such device here.")
    return device


def _load(config: LocalModel, pin: Pin) -> tuple[Any, Any]:
    device = resolve_device(config.device)
    folder = hub.locate(config.id, hub.Weights(str(pin.revision), str(pin.folder)))
    transformers.logging.disable_progress_bar()
    # Else CUDA rounds float32 convolutions to 10 bits.
    torch.backends.cudnn.allow_tf32 = False
    loader = (
        transformers.AutoModelForImageTextToText
        if pin.follows_instructions
        else transformers.BlipForQuestionAnswering
    )
    try:
        model, report = loader.from_pretrained(
            folder, dtype=getattr(torch, config.dtype), output_loading_info=True
        )
        processor = transformers.AutoProcessor.from_pretrained(folder)
    except (OSError, ValueError, ImportError) as error:
        raise ModelError(
            f"Cannot load '{config.id}' as a vision-language model: {error}"
        ) from error
    if missing := sorted(report["missing_keys"]):
        # transformers would fill them with random numbers, and the model would still reply.
        raise ModelError(
            f"'{config.id}' lacks {len(missing)} weights that {type(model).__name__} needs, "
            f"such as {missing[0]}."
        )
    return model.to(device).eval(), processor


def _decoder(config: LocalModel, model: Any, processor: Any, features: Path | None) -> Decoder:
    setting = f"{config.id} on {model.device} in {config.dtype}"
    if model.config.model_type == "blip":
        log.info("%s takes the fast path.", setting)
        return Blip(model, processor, features)
    chat = GeneralChat(model, processor, config.tiling)
    if not chat.tiling:
        log.info("%s has no tiling switch; its processor's own layout applies.", config.id)
    if obstacle := PackedChat.obstacle(chat):
        log.warning("%s takes the general path, a `generate` call each: %s.", setting, obstacle)
        return chat
    log.info("%s takes the fast path.", setting)
    return PackedChat(chat, features)
