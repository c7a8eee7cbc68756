"""The highest tier, for models whose tokens meet only in attention.

A conversation's start, up to its last image, runs once, as a prefix. Its wordings then go through
the model together as one sequence over that prefix's keys and values. Each token has the position
that it would have in its own prompt and attends only to its own prompt, so there is no padding and
no wording can see another. Wordings that begin alike share those tokens, as second turns share
their first. Such a pack is one row of a batch, so the packs of several images are decoded together,
and on a GPU they are prefilled in one call too.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import DynamicCache

from flout.models.backends.local import calls, head
from flout.models.backends.local.chat import GeneralChat
from flout.models.backends.local.decoding import Wording, by_start, chosen
from flout.models.backends.local.encoding import Library
from flout.models.backends.local.features import Shown
from flout.models.backends.local.split_chat import Opening, SplitChat
from flout.models.backends.local.transformers_internals import keep_rows, layer_kinds, layers_of

PACK_TOKENS = 256
"""Attention over a pack grows with the square of its length, so more wordings start a new one."""
PACKS_AT_ONCE = 8
"""On a CPU. A step of decoding reads every weight, however few replies it serves."""

Layers = list[tuple[torch.Tensor, torch.Tensor]]
"""Keys and values."""


class Prefix(NamedTuple):
    opening: Opening
    layers: Layers
    next_position: torch.Tensor
    """One number, or several where a position has several parts."""

    @property
    def length(self) -> int:
        return self.layers[0][0].shape[2] if self.layers else 0


@dataclass
class Pack:
    """Prompts merged into a tree of tokens, laid out in one row."""

    prefix: Prefix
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

    def has_room_for(self, tokens: Sequence[int]) -> bool:
        """What it holds of them already does not count, since a new pack would repeat that."""
        slot, shared = -1, 0
        while shared < len(tokens) and (slot, tokens[shared]) in self._slots:
            slot, shared = self._slots[slot, tokens[shared]], shared + 1
        return len(self.tokens) - shared < PACK_TOKENS

    def visibility(self, width: int | None = None) -> torch.Tensor:
        """Which slots each slot may attend to: itself, and those before it in its prompt."""
        visible = np.eye(width or len(self.tokens), dtype=bool)
        for (parent, _), slot in self._slots.items():
            if parent >= 0:
                visible[slot] |= visible[parent]
        return torch.from_numpy(visible)


class Rows(NamedTuple):
    """Tokens that went through the model together, with a row for each pack."""

    first: torch.Tensor
    """The position that follows the row's prefix."""
    steps: torch.Tensor
    """How far each token is past that."""
    visible: torch.Tensor

    def at(self, slots: Mapping[int, list[int]]) -> "Rows":
        """These slots of these rows."""
        rows = torch.tensor(list(slots), device=self.first.device)
        columns = _evened(list(slots.values())).to(rows.device)
        places = rows[:, None], columns
        return Rows(self.first[rows], self.steps[places], self.visible[places])


class PackedChat(SplitChat):
    def __init__(self, chat: GeneralChat, library: Library, is_sized: bool) -> None:
        """`is_sized` says that `decode` gets no more wordings than fit into memory at once."""
        super().__init__(chat, library)
        self._is_sized, self._windows = is_sized, layer_kinds(chat.model)

    def prepare_together(self, shown: Sequence[Shown]) -> list[Prefix]:
        """Openings of one shape share a call, so that none is padded."""
        prefixes = []
        alike: dict[Any, dict[int, calls.Call]] = defaultdict(dict)
        for place, one in enumerate(shown):
            opening, call = self.opened(one)
            following = call.options["position_ids"][..., 0, opening.length]
            prefixes.append(Prefix(opening, [], following))
            if opening.length:
                call = call.up_to(opening.length)
                alike[call.shapes()][place] = call
        for some in alike.values():
            for place, layers in zip(some, _layers([*some.values()]), strict=True):
                prefixes[place] = prefixes[place]._replace(layers=layers)
        return prefixes

    def size(self, prepared: Prefix) -> int:
        return calls.bytes_in(prepared.layers)

    def decode(self, wordings: Sequence[Wording]) -> Iterator[int]:
        packs = []
        for wording in wordings:
            self.chat.replying.begin(wording)
        for prefix, positions in by_start(wordings):
            prompts = {at: self.after(prefix.opening, wordings[at].prompt) for at in positions}
            packs.append(Pack(prefix))
            for position in sorted(positions, key=prompts.__getitem__):
                if not packs[-1].has_room_for(prompts[position]):
                    packs.append(Pack(prefix))
                packs[-1].add(position, prompts[position])
        most = max(len(packs), 1) if self._is_sized else PACKS_AT_ONCE
        for start in range(0, len(packs), most):
            yield from self._decode_packs(packs[start : start + most], wordings)

    def _prefill(self, packs: Sequence[Pack]) -> tuple[Layers, Rows, torch.Tensor]:
        """The keys and values of the prefixes and the packs, and each prompt's last token."""
        tokens = _evened([pack.tokens for pack in packs])
        cache = _cache([pack.prefix.layers for pack in packs])
        own = torch.stack([pack.visibility(tokens.shape[1]) for pack in packs])
        lengths = torch.tensor([pack.prefix.length for pack in packs])
        in_prefix = (torch.arange(int(lengths.max())) < lengths[:, None])[:, None]
        visible = torch.cat([in_prefix.expand(-1, tokens.shape[1], -1), own], dim=2)
        first = torch.stack([pack.prefix.next_position for pack in packs])
        rows = Rows(*(one.to(self.chat.device) for one in (first, own.sum(dim=2) - 1, visible)))
        last = dict(enumerate([path[-1] for path in one.paths.values()] for one in packs))
        logits = self._logits(cache, tokens, rows, last)
        return layers_of(cache), rows.at(last), logits

    def _prefilled(self, packs: Sequence[Pack]) -> tuple[Any, Rows, torch.Tensor]:
        """A CPU is kept busy by one pack, so there a call for all would only add their padding."""
        parts = [packs] if self._is_sized else [[pack] for pack in packs]
        layers, rows, logits = zip(*map(self._prefill, parts), strict=True)
        return _cache(layers), Rows(*map(_stacked, zip(*rows, strict=True))), _stacked(logits)

    def _decode_packs(self, packs: Sequence[Pack], wordings: Sequence[Wording]) -> Iterator[int]:
        cache, latest, logits = self._prefilled(packs)
        running, replying = [list(pack.paths) for pack in packs], self.chat.replying
        while True:
            places = [(row, at) for row, ones in enumerate(running) for at in range(len(ones))]
            now = [wordings[running[row][at]] for row, at in places]
            tokens = chosen(logits, now, self.chat.dtype, replying.suppressed)
            going_on: dict[int, list[int]] = defaultdict(list)
            for (row, at), wording, token in zip(places, now, tokens, strict=True):
                if replying.extend(wording, token):
                    going_on[row].append(at)
                else:
                    yield running[row][at]
            if not going_on:
                return
            if len(going_on) < len(running):
                keep_rows(cache, list(going_on))
            running = [[running[row][at] for at in ones] for row, ones in going_on.items()]
            first, steps, visible = latest.at(going_on)
            itself = torch.eye(visible.shape[1], dtype=torch.bool, device=visible.device)
            visible = torch.cat([visible, itself.expand(len(running), -1, -1)], dim=2)
            latest = Rows(first, steps + 1, visible)
            logits = self._logits(
                cache,
                _evened([[wordings[one].tokens[-1] for one in ones] for ones in running]),
                latest,
                {row: list(range(len(ones))) for row, ones in enumerate(running)},
            )

    def _logits(
        self, cache: Any, tokens: torch.Tensor, rows: Rows, slots: Mapping[int, list[int]]
    ) -> torch.Tensor:
        """At these slots of these rows, one below another."""
        places = [(row, slot) for row, ones in slots.items() for slot in ones]
        with head.only_at(places):
            output = self.chat.model(
                input_ids=tokens.to(self.chat.device),
                attention_mask=self._masks(rows.visible),
                position_ids=rows.first.movedim(0, -1)[..., None] + rows.steps,
                cache=cache,
                use_cache=True,
            )
        return output.logits[0]

    def _masks(self, visible: torch.Tensor) -> Any:
        """One for each kind of layer, or the one that all have."""
        masks, dtype = {}, self.chat.dtype
        for kind, window in self._windows.items():
            # A token sees its own prompt alone and in order, so counting back gives distances.
            allowed = visible & (visible.flip(2).cumsum(2).flip(2) <= window) if window else visible
            mask = torch.zeros_like(allowed, dtype=dtype)
            masks[kind] = mask.masked_fill_(~allowed, torch.finfo(dtype).min)[:, None]
        return masks if len(masks) > 1 else masks.popitem()[1]


def _layers(openings: Sequence[calls.Call]) -> Iterator[Layers]:
    # A cache of the model's own would drop what a sliding window has passed.
    call = calls.reading_together(openings).with_options(cache=DynamicCache())
    with head.only_at([(0, -1)]):
        call.run(0)
    for row in range(len(openings)):
        # Copies, since a prefix that is kept would otherwise keep its whole batch.
        yield [(k[row, None].clone(), v[row, None].clone()) for k, v in layers_of(call.cache)]


def _evened(rows: Sequence[list[int]]) -> torch.Tensor:
    """A shorter row is filled with copies of its first entry, whose results are not used."""
    width = max(map(len, rows))
    return torch.tensor([row + row[:1] * (width - len(row)) for row in rows])


def _stacked(parts: Sequence[torch.Tensor]) -> torch.Tensor:
    """Their rows one below another, filled up with zeros."""
    if len(parts) == 1:
        return parts[0]
    shape = [max(sizes) for sizes in zip(*(one.shape[1:] for one in parts), strict=True)]
    whole, start = parts[0].new_zeros(sum(map(len, parts)), *shape), 0
    for part in parts:
        whole[start : start + len(part), *map(slice, part.shape[1:])] = part
        start += len(part)
    return whole


def _cache(parts: Sequence[Layers]) -> Any:
    """Their rows one below another. A part without layers is one row that holds nothing."""
    cache, some = DynamicCache(), max(parts, key=len)
    nothing = [(keys[:1, :, :0], values[:1, :, :0]) for keys, values in some]
    for depth, layer in enumerate(zip(*(one or nothing for one in parts), strict=True)):
        cache.update(*map(_stacked, zip(*layer, strict=True)), depth)
    return cache
