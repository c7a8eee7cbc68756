"""Load a local model, choose its path, and feed it a few images at a time."""

import logging
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import torch

from flout.config.models import LocalModel
from flout.data.images import ImageRef
from flout.models import log_probs
from flout.models.backends.local import batching, kernels, lanes
from flout.models.backends.local.blip import Blip, PlainBlip
from flout.models.backends.local.chat import GeneralChat
from flout.models.backends.local.decoding import MAX_TOKENS as MAX_TOKENS
from flout.models.backends.local.decoding import (
    Decoder,
    FastDecoder,
    Wording,
    batch_dependence,
    halved,
    offloading,
)
from flout.models.backends.local.devices import for_inputs
from flout.models.backends.local.features import Shown, UnfitImage
from flout.models.backends.local.loading import load
from flout.models.backends.local.packed_chat import PackedChat
from flout.models.backends.local.split_chat import SplitChat
from flout.models.types import TOKEN_LIMIT, Pin, Reply, Request

log = logging.getLogger(__name__)

IMAGES_TOGETHER, WORDINGS_TOGETHER = 4, 64
"""In a CPU's lane. Images share their steps of decoding while each has too few wordings for one."""
THINKING_TOGETHER = 8
"""Thinking fills memory as it goes, and a CPU that runs out of it cannot go on with fewer."""
GROW_AFTER = 4
"""After running out of memory: how many batches have to fit before a larger one is tried."""


class Engine:
    def __init__(
        self, config: LocalModel, pin: Pin, images_held: int, features: Path | None
    ) -> None:
        self._version = f"{(pin.base or {}).get('id', config.id)}@{pin.revision}"
        self.model, self.processor = load(config, pin)
        # `device_map` may move weights about during a call.
        self._has_lanes = self.model.device.type == "cpu" and not config.device_map
        self.decoder = _decoder(
            config, pin, self.model, self.processor, features, not self._has_lanes
        )
        # The keys and values of a tiled image are as large as those of a dozen others.
        self._images_together = 1 if pin.is_tiled(config.tiling) else IMAGES_TOGETHER
        if isinstance(self.decoder, FastDecoder):
            kernels.use_in(self.model)
            self.processor.tokenizer = lanes.OneAtATime(self.processor.tokenizer)
        is_long = self._has_lanes and "thinking" in pin.traits.get("mended", ())
        self._batch = self._most = THINKING_TOGETHER if is_long else batching.MOST_WORDINGS
        self._fitted, self._thinking_tokens = 0, config.thinking_tokens
        self._held: dict[str | None, Any] = {}
        self._images_held, self._holding = images_held, threading.Lock()
        self._spelled = cache(lambda token: self.processor.tokenizer.decode([token]))

    def replies(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        by_image: dict[str | None, list[Request]] = defaultdict(list)
        for request in requests:
            by_image[_image_hash(request)].append(request)
        # Those without an image may be a whole study's, so they are shared out apart.
        blind, groups = by_image.pop(None, []), list(by_image.values())
        if not isinstance(self.decoder, FastDecoder):
            for group in [blind, *groups]:
                yield from self._together(group)
        elif self._has_lanes:
            width = lanes.widths(torch.get_num_threads())[0]
            yield from lanes.results(self._together, _shared_out(blind, width))
            most = min(self._images_together, len(groups) // width)
            yield from lanes.results(self._together, list(_joined(groups, most)))
        else:
            for part in ([blind] if blind else [], groups):
                for batch in batching.batches(part, self.decoder, self.model):
                    shown = {_image_hash(one.requests[0]): one.shown for one in batch}
                    yield from self._together([*chain(*(one.requests for one in batch))], shown)

    @torch.inference_mode()
    def _together(
        self, requests: list[Request], shown: Mapping[str | None, Shown | None] | None = None
    ) -> Iterator[tuple[Request, Reply]]:
        while requests:
            now, done = requests[: self._batch], set()
            try:
                for position, reply in self._decoded(now, shown or {}):
                    done.add(position)
                    yield now[position], reply
                self._grow()
            except torch.OutOfMemoryError:
                self.forget_images()
                self._batch, self._fitted = halved(len(now), "wordings"), 0
            except UnfitImage as error:
                log.warning("Warning: %s Its questions get no reply.", str(error).rstrip(".") + ".")
                for position, one in enumerate(requests):
                    if _image_hash(one) == error.image.sha256:
                        done.add(position)
                        yield one, Reply("", "refused", model_version=self._version)
            requests = [one for position, one in enumerate(requests) if position not in done]

    def _grow(self) -> None:
        """The memory may have run out over one large image, or another process."""
        self._fitted += 1
        if self._fitted >= GROW_AFTER:
            self._batch, self._fitted = min(2 * self._batch, self._most), 0

    def forget_images(self) -> None:
        with self._holding:
            self._held.clear()

    def _decoded(
        self, requests: list[Request], shown: Mapping[str | None, Shown | None]
    ) -> Iterator[tuple[int, Reply]]:
        prepared = self._prepared({_image_hash(one): one.image for one in requests}, shown)
        wordings = [
            Wording(prepared[_image_hash(one)], one.prompt, one.max_tokens or MAX_TOKENS)
            for one in requests
        ]
        for position in self.decoder.decode(wordings):
            yield position, self._reply(wordings[position])

    def _prepared(
        self, images: Mapping[str | None, ImageRef | None], shown: Mapping[str | None, Shown | None]
    ) -> dict[str | None, Any]:
        """By hash. The latest few are held for the next call."""
        decoder = self.decoder
        with self._holding:
            found = {key: self._held.pop(key) for key in images if key in self._held}
        new = {key: image for key, image in images.items() if key not in found}
        if isinstance(decoder, FastDecoder):
            read = [shown.get(key) or decoder.read(image) for key, image in new.items()]
            found |= zip(new, decoder.prepare_together(read), strict=True)
        else:
            found |= {key: decoder.prepare(image) for key, image in new.items()}
        with self._holding:
            self._held |= found
            while len(self._held) > self._images_held:
                del self._held[next(iter(self._held))]
        return found

    def _reply(self, wording: Wording) -> Reply:
        return Reply.of(
            self.decoder.text(wording),
            cut_off=not wording.ended,
            model_version=self._version,
            usage={TOKEN_LIMIT: self._thinking_tokens},
            log_probs=log_probs.of_answers(
                (self._spelled(token), value) for token, value in wording.likeliest
            ),
        )


def _image_hash(request: Request) -> str | None:
    return request.image.sha256 if request.image else None


def _shared_out(requests: list[Request], parts: int) -> list[list[Request]]:
    """Prompts that begin alike stay together."""
    ordered, size = sorted(requests, key=lambda one: one.prompt), -(-len(requests) // parts)
    return [ordered[start : start + size] for start in range(0, len(ordered), size or 1)]


def _joined(groups: Sequence[list[Request]], most: int) -> Iterator[list[Request]]:
    joined: list[list[Request]] = []
    for group in groups:
        if joined and (len(joined) >= most or sum(map(len, [*joined, group])) > WORDINGS_TOGETHER):
            yield list(chain(*joined))
            joined = []
        joined.append(group)
    yield list(chain(*joined))


def _decoder(
    config: LocalModel, pin: Pin, model: Any, processor: Any, features: Path | None, is_sized: bool
) -> Decoder:
    setting = f"{config.id} on {for_inputs(model)} in {str(model.dtype).removeprefix('torch.')}"
    obstacle = (
        offloading(model) or batch_dependence(model) if config.fast else "`fast: false` is set"
    )
    general: Decoder
    if is_blip := model.config.model_type == "blip":
        general = PlainBlip(model, processor)
    else:
        general = chat = GeneralChat(model, processor, config, pin.is_tiled(config.tiling))
        obstacle = obstacle or SplitChat.obstacle(chat)
    if obstacle:
        log.warning("%s takes the general path, a `generate` call each: %s.", setting, obstacle)
        return general
    log.info("%s takes the fast path.", setting)
    if is_blip:
        return Blip(model, processor, features, config.feature_cache_mb, is_sized)
    return PackedChat(SplitChat(chat, features, config.feature_cache_mb), is_sized)
