"""Load a local model, choose its tier, and feed it a few images at a time."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

import torch

from flout.config.models import LocalModel
from flout.models import log_probs
from flout.models.backends.local import batching, kernels, lanes, tiers
from flout.models.backends.local.blip import Blip, PlainBlip
from flout.models.backends.local.chat import GeneralChat
from flout.models.backends.local.decoding import MAX_TOKENS as MAX_TOKENS
from flout.models.backends.local.decoding import (
    Asked,
    Decoder,
    FastDecoder,
    Wording,
    batch_dependence,
    halved,
    offloading,
)
from flout.models.backends.local.devices import for_inputs, free_bytes
from flout.models.backends.local.encoding import Library
from flout.models.backends.local.features import Shown, Start, UnfitImage
from flout.models.backends.local.holding import Held
from flout.models.backends.local.loading import load
from flout.models.backends.local.tiers import Choice, Tier
from flout.models.types import TOKEN_LIMIT, Pin, Reply, Request

log = logging.getLogger(__name__)

IMAGES_TOGETHER, WORDINGS_TOGETHER = 4, 64
"""In a CPU's lane. Images share their steps of decoding while each has too few wordings for one."""
THINKING_TOGETHER = 8
"""Thinking fills memory as it goes, and a CPU that runs out of it cannot go on with fewer."""
IMAGES_ON_A_GPU = 32
"""Held, and asked about at once."""
HELD_ON_A_GPU = 0.25
"""Of the memory that the weights leave free."""
GROW_AFTER = 4
"""After running out of memory: how many batches have to fit before a larger one is tried."""


class Engine:
    def __init__(
        self, config: LocalModel, pin: Pin, features: Path | None, images_held: int
    ) -> None:
        self._version = f"{(pin.base or {}).get('id', config.id)}@{pin.revision}"
        self.model, self.processor = load(config, pin)
        # `device_map` may move weights about during a call.
        self._is_sized = self.model.device.type != "cpu" or bool(config.device_map)
        self.decoder, self.choice = _decoder(
            config, pin, self.model, self.processor, features, self._is_sized
        )
        _say(config, self.model, self.choice)
        # The keys and values of a tiled image are as large as those of a dozen others.
        self._images_together = 1 if pin.is_tiled(config.tiling) else IMAGES_TOGETHER
        if isinstance(self.decoder, FastDecoder):
            self.processor.tokenizer = lanes.OneAtATime(self.processor.tokenizer)
        is_long = not self._is_sized and "thinking" in pin.traits.get("mended", ())
        self._batch = self._most = THINKING_TOGETHER if is_long else batching.MOST_WORDINGS
        self._fitted, self._thinking_tokens = 0, config.thinking_tokens
        self.images_at_once = IMAGES_ON_A_GPU if self._is_sized else images_held
        room = free_bytes(self.model) * (HELD_ON_A_GPU if self._is_sized else 1)
        self._held = Held(self.images_at_once, room)
        self._spelled = cache(lambda token: self.processor.tokenizer.decode([token]))

    def replies(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        by_images: dict[tuple[str, ...], list[Asked]] = defaultdict(list)
        for asked in map(self.decoder.asked, requests):
            by_images[asked.start.hashes].append(asked)
        # Those without an image may be a whole study's, so they are shared out apart.
        blind = by_images.pop((), [])
        groups = [sorted(group, key=lambda one: one.start.text) for group in by_images.values()]
        if not isinstance(self.decoder, FastDecoder):
            for group in [blind, *groups]:
                yield from self._together(group)
        elif not (self._is_sized or self.choice.has_lanes):
            for part in [blind, *_joined(groups, self._images_together)]:
                yield from self._in_a_lane(part)
        elif not self._is_sized:
            width = lanes.widths(torch.get_num_threads())[0]
            yield from lanes.results(self._in_a_lane, _shared_out(blind, width))
            most = min(self._images_together, len(groups) // width)
            yield from lanes.results(self._in_a_lane, list(_joined(groups, most)))
        else:
            for part in (blind, [*chain(*groups)]):
                for batch in batching.batches(_by_start(part), self.decoder, self.model):
                    shown = {one.asked[0].start: one.shown for one in batch}
                    yield from self._together([*chain(*(one.asked for one in batch))], shown)

    def _in_a_lane(self, asked: list[Asked]) -> Iterator[tuple[Request, Reply]]:
        """Each wording may have a start of its own, and all their keys and values might not fit."""
        groups = _by_start(asked)
        while now := [*chain(*islice(groups, self._images_together))]:
            yield from self._together(now)

    @torch.inference_mode()
    def _together(
        self, waiting: list[Asked], shown: Mapping[Start, Shown | None] | None = None
    ) -> Iterator[tuple[Request, Reply]]:
        while waiting:
            now, done = waiting[: self._batch], set()
            try:
                for position, reply in self._decoded(now, shown or {}):
                    done.add(position)
                    yield now[position].request, reply
                self._grow()
            except torch.OutOfMemoryError:
                self.forget_images()
                self._batch, self._fitted = halved(len(now), "wordings"), 0
            except UnfitImage as error:
                log.warning("Warning: %s Its questions get no reply.", str(error).rstrip(".") + ".")
                for position, one in enumerate(waiting):
                    if one.start.hashes == error.hashes:
                        done.add(position)
                        yield one.request, Reply("", "refused", model_version=self._version)
            waiting = [one for position, one in enumerate(waiting) if position not in done]

    def _grow(self) -> None:
        """The memory may have run out over one large image, or another process."""
        self._fitted += 1
        if self._fitted >= GROW_AFTER:
            self._batch, self._fitted = min(2 * self._batch, self._most), 0

    def forget_images(self) -> None:
        self._held.clear()

    def _decoded(
        self, asked: list[Asked], shown: Mapping[Start, Shown | None]
    ) -> Iterator[tuple[int, Reply]]:
        prepared = self._prepared([*dict.fromkeys(one.start for one in asked)], shown)
        wordings = [
            Wording(prepared[one.start], one.prompt, one.request.max_tokens or MAX_TOKENS)
            for one in asked
        ]
        for position in self.decoder.decode(wordings):
            yield position, self._reply(wordings[position])

    def _prepared(
        self, starts: Sequence[Start], shown: Mapping[Start, Shown | None]
    ) -> dict[Start, Any]:
        decoder = self.decoder
        if not isinstance(decoder, FastDecoder):
            return {one: decoder.prepare(one) for one in starts}
        found = self._held.among(starts)
        new = [one for one in starts if one not in found]
        read = [shown.get(one) or decoder.read(one) for one in new]
        found |= zip(new, decoder.prepare_together(read), strict=True)
        self._held.add({start: (one, decoder.size(one)) for start, one in found.items()})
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


def _by_start(asked: list[Asked]) -> Iterator[list[Asked]]:
    return (list(group) for _, group in groupby(asked, lambda one: one.start))


def _shared_out(asked: list[Asked], parts: int) -> list[list[Asked]]:
    """Prompts that begin alike stay together."""
    ordered, size = sorted(asked, key=lambda one: one.prompt), -(-len(asked) // parts)
    return [ordered[start : start + size] for start in range(0, len(ordered), size or 1)]


def _joined(groups: Sequence[list[Asked]], most: int) -> Iterator[list[Asked]]:
    joined: list[list[Asked]] = []
    for group in groups:
        if joined and (len(joined) >= most or sum(map(len, [*joined, group])) > WORDINGS_TOGETHER):
            yield list(chain(*joined))
            joined = []
        joined.append(group)
    yield list(chain(*joined))


def _decoder(
    config: LocalModel, pin: Pin, model: Any, processor: Any, features: Path | None, is_sized: bool
) -> tuple[Decoder, Choice]:
    unasked = None if config.fast else "`fast: false` is set"
    if model.config.model_type == "blip":
        if reason := unasked or offloading(model) or batch_dependence(model):
            return PlainBlip(model, processor), Choice(Tier.plain, reason)
        blip = Blip(model, processor, features, config.feature_cache_mb, is_sized)
        kernels.use_in(model)
        return blip, Choice(Tier.batched, has_kernels=True, has_lanes=True)
    chat = GeneralChat(model, processor, config, pin.is_tiled(config.tiling))
    choice = Choice(Tier.plain, unasked) if unasked else tiers.set_up(chat, features, is_sized)
    library = Library(model, features, config.feature_cache_mb)
    return tiers.decoder_of(choice.tier, chat, library, is_sized), choice


def _say(config: LocalModel, model: Any, choice: Choice) -> None:
    setting = f"{config.id} on {for_inputs(model)} in {str(model.dtype).removeprefix('torch.')}"
    reason = f" It goes no higher, since {choice.reason}." if choice.reason else ""
    level = logging.WARNING if choice.tier in (Tier.encoded, Tier.plain) else logging.INFO
    log.log(
        level, "%s takes the tier `%s`: %s.%s", setting, choice.tier.name, choice.tier.value, reason
    )
