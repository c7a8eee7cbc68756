"""Load a local model, choose its path, and feed it a few images at a time."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import torch

from flout.config.models import LocalModel
from flout.models import log_probs
from flout.models.backends.local import kernels, lanes
from flout.models.backends.local.blip import Blip, PlainBlip
from flout.models.backends.local.chat import GeneralChat
from flout.models.backends.local.decoding import Decoder, Wording, halved, offloading
from flout.models.backends.local.loading import load
from flout.models.backends.local.packed_chat import PackedChat
from flout.models.backends.local.split_chat import SplitChat
from flout.models.types import Pin, Reply, Request

log = logging.getLogger(__name__)

MAX_TOKENS = 256
"""For a request that sets no limit: a small model can ramble for ever."""
IMAGES_TOGETHER, WORDINGS_TOGETHER = 4, 64
"""Images share their steps of decoding while each has too few wordings to fill one."""


class Engine:
    def __init__(
        self, config: LocalModel, pin: Pin, images_held: int, features: Path | None
    ) -> None:
        self._version = f"{(pin.base or {}).get('id', config.id)}@{pin.revision}"
        self.model, self.processor = load(config, pin)
        self.decoder = _decoder(config, self.model, self.processor, features)
        is_fast = not isinstance(self.decoder, GeneralChat | PlainBlip)
        if is_fast:
            kernels.use_in(self.model)
        # `device_map` may move weights about during a call.
        self._has_lanes = is_fast and self.model.device.type == "cpu" and not config.device_map
        if self._has_lanes:
            self.processor.tokenizer = lanes.OneAtATime(self.processor.tokenizer)
        self._batch: int | None = None
        self._prepared = lru_cache(images_held)(self.decoder.prepare)
        self._spelled = cache(lambda token: self.processor.tokenizer.decode([token]))

    def replies(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        by_image: dict[str | None, list[Request]] = defaultdict(list)
        for request in requests:
            by_image[_image_hash(request)].append(request)
        # Those without an image may be a whole study's, too many for one lane.
        yield from self._together(by_image.pop(None, []))
        groups, threads = list(by_image.values()), torch.get_num_threads()
        if self._has_lanes:
            most = min(IMAGES_TOGETHER, len(groups) // lanes.widths(threads)[0])
            yield from lanes.results(self._together, list(_joined(groups, most)))
        else:
            for joined in _joined(groups, IMAGES_TOGETHER):
                yield from self._together(joined)

    @torch.inference_mode()
    def _together(self, requests: list[Request]) -> Iterator[tuple[Request, Reply]]:
        while requests:
            now, done = requests[: self._batch], set()
            try:
                for position, reply in self._decoded(now):
                    done.add(position)
                    yield now[position], reply
            except torch.OutOfMemoryError:
                self._prepared.cache_clear()
                self._batch = halved(len(now), "wordings")
            requests = [one for position, one in enumerate(requests) if position not in done]

    def _decoded(self, requests: list[Request]) -> Iterator[tuple[int, Reply]]:
        wordings = []
        for _, alike in groupby(requests, _image_hash):
            group = list(alike)
            prepared = self._prepared(group[0].image)
            wordings += [
                Wording(prepared, one.prompt, one.max_tokens or MAX_TOKENS) for one in group
            ]
        for position in self.decoder.decode(wordings):
            yield position, self._reply(wordings[position])

    def _reply(self, wording: Wording) -> Reply:
        return Reply.of(
            self.processor.tokenizer.decode(wording.tokens, skip_special_tokens=True).strip(),
            cut_off=not wording.ended,
            model_version=self._version,
            log_probs=log_probs.of_answers(
                (self._spelled(token), value) for token, value in wording.likeliest
            ),
        )


def _image_hash(request: Request) -> str | None:
    return request.image.sha256 if request.image else None


def _joined(groups: Sequence[list[Request]], most: int) -> Iterator[list[Request]]:
    joined: list[list[Request]] = []
    for group in groups:
        if joined and (len(joined) >= most or sum(map(len, [*joined, group])) > WORDINGS_TOGETHER):
            yield list(chain(*joined))
            joined = []
        joined.append(group)
    yield list(chain(*joined))


def _decoder(config: LocalModel, model: Any, processor: Any, features: Path | None) -> Decoder:
    setting = f"{config.id} on {model.device} in {config.dtype}"
    obstacle = offloading(model) if config.fast else "`fast: false` is set"
    general: Decoder
    if is_blip := model.config.model_type == "blip":
        general = PlainBlip(model, processor)
    else:
        general = chat = GeneralChat(model, processor, config.tiling, config.chat_template_kwargs)
        if not chat.tiling:
            log.info("%s has no tiling switch; its processor's own layout applies.", config.id)
        obstacle = obstacle or SplitChat.obstacle(chat)
    if obstacle:
        log.warning("%s takes the general path, a `generate` call each: %s.", setting, obstacle)
        return general
    log.info("%s takes the fast path.", setting)
    if is_blip:
        return Blip(model, processor, features, config.feature_cache_mb)
    return PackedChat(SplitChat(chat, features, config.feature_cache_mb))
