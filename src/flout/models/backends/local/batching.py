"""Batches that fill a device's free memory, while worker threads read the images to come."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from flout.models.backends.local import packed_chat
from flout.models.backends.local.decoding import MAX_TOKENS, Asked, FastDecoder
from flout.models.backends.local.devices import free_bytes
from flout.models.backends.local.features import Shown, UnfitImage
from flout.models.backends.local.transformers_internals import attention_heads, token_sizes

SHARE_OF_FREE = 0.6
"""The rest is for the image encoder, and for what the estimate misses."""
MOST_IMAGES, MOST_WORDINGS = 64, 1024
"""More would hardly be quicker, and a kill loses the batch that is under way."""
READERS, READ_AHEAD = 4, 32
PIECE = 64
"""An image with more wordings may be spread over batches."""


class Piece(NamedTuple):
    """Some wordings with one start, and about how much of a batch they take."""

    asked: list[Asked]
    shown: Shown | None
    """None for an image that the model cannot take."""
    rows: int
    tokens: int
    """In each row."""


def batches(
    groups: Iterable[list[Asked]], decoder: FastDecoder, model: Any
) -> Iterator[list[Piece]]:
    """Each group has one start. Free memory is measured anew for every batch."""
    batch: list[Piece] = []
    room = 0.0

    def read(group: list[Asked]) -> Shown | None:
        with suppress(UnfitImage):  # The engine meets it again, and there it costs its wordings.
            return decoder.read(group[0].start)
        return None

    for group, shown in _ahead(read, groups):
        for start in range(0, len(group), PIECE):
            piece = _piece(
                group[start : start + PIECE], shown, decoder.length(shown) if shown else 0
            )
            if batch and not _fits([*batch, piece], model, room):
                yield batch
                batch = []
            if not batch:
                room = SHARE_OF_FREE * free_bytes(model)
            batch.append(piece)
    if batch:
        yield batch


def needed_bytes(batch: Sequence[Piece], model: Any) -> int:
    """Every row is padded to the longest. Keys and values stand twice: by image and by row."""
    kept, passing, vocabulary = token_sizes(model)
    passing += attention_heads(model) * packed_chat.PACK_TOKENS
    tokens = sum(one.rows for one in batch) * max(one.tokens for one in batch)
    logits = 2 * 4 * vocabulary * sum(len(one.asked) for one in batch)
    return int(tokens * (2 * kept + passing) * model.dtype.itemsize + logits)


def _fits(batch: Sequence[Piece], model: Any, room: float) -> bool:
    wordings = sum(len(one.asked) for one in batch)
    is_modest = len(batch) <= MOST_IMAGES and wordings <= MOST_WORDINGS
    return is_modest and needed_bytes(batch, model) <= room


def _piece(asked: list[Asked], shown: Shown | None, start_tokens: int) -> Piece:
    """A token has three characters or more."""
    prompts = sum((len(one.prompt) - len(one.start.text)) // 3 + 2 for one in asked)
    replies = sum(one.request.max_tokens or MAX_TOKENS for one in asked)
    rows = min(math.ceil(prompts / packed_chat.PACK_TOKENS), len(asked))
    return Piece(asked, shown, rows, start_tokens + math.ceil((prompts + replies) / rows))


def _ahead(
    read: Callable[[list[Asked]], Shown | None], groups: Iterable[list[Asked]]
) -> Iterator[tuple[list[Asked], Shown | None]]:
    """In order. Only a few are read ahead, so memory does not grow with the study."""
    pool, waiting = ThreadPoolExecutor(READERS), iter(groups)
    started: deque[tuple[list[Asked], Future[Shown | None]]] = deque()
    try:
        while True:
            more = islice(waiting, READ_AHEAD - len(started))
            started.extend((group, pool.submit(read, group)) for group in more)
            if not started:
                return
            group, future = started.popleft()
            yield group, future.result()
    finally:
        pool.shutdown(cancel_futures=True)
