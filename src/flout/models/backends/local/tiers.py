"""How much work a chat model's wordings can share: the highest tier that passes the probes."""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from enum import Enum
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import torch
import transformers

from flout.errors import ModelError
from flout.models.backends.local import encoding, head, kernels, probes
from flout.models.backends.local import transformers_internals as internals
from flout.models.backends.local.branched_chat import BranchedChat, UnpaddedChat
from flout.models.backends.local.chat import GeneralChat
from flout.models.backends.local.decoding import Decoder, Wording, batch_dependence
from flout.models.backends.local.encoding import Library
from flout.models.backends.local.packed_chat import PackedChat
from flout.models.conversation import Request
from flout.storage.atomic import write_atomically
from flout.storage.hashing import digest, file_digest

log = logging.getLogger(__name__)

FORMAT = 1
IN_FLOAT32, IN_16_BITS = 1e-3, 0.05
"""How far logits may be from the plain loop's, as a share of their spread."""
RARE_LENGTH = 32_768
"""Tokens. A model that changes its ways only there shares work, and refuses what is longer."""
_PASSED_IN = {"rope_deltas"}
"""Qwen's models note this for themselves. It is not read when a call gives the positions."""


class Tier(Enum):
    """From the highest."""

    packed = "an image's wordings run as one sequence over their shared prefix"
    prefix = "wordings share their prefix, and replies are decoded together"
    prefix_only = "wordings share their prefix"
    batched = "each image is encoded once, and replies are decoded together"
    unpadded = "each image is encoded once, and equally long prompts are answered together"
    encoded = "each image is encoded once"
    plain = "each wording has a `generate` call"

    @property
    def shares_the_prefix(self) -> bool:
        return self in (Tier.packed, Tier.prefix, Tier.prefix_only)

    @property
    def batches(self) -> bool:
        return self in (Tier.packed, Tier.prefix, Tier.batched, Tier.unpadded)


class Choice(NamedTuple):
    tier: Tier
    reason: str = ""
    """Why the one above it is ruled out."""
    has_kernels: bool = False
    has_lanes: bool = False
    """Whether several threads may run the model at once."""


class _Trial(NamedTuple):
    choice: Choice
    answered: int
    """How many of the probes the plain loop could answer."""
    is_lasting: bool = True
    """It is not if memory ran out, or the plain loop failed."""


def decoder_of(tier: Tier, chat: GeneralChat, library: Library, is_sized: bool) -> Decoder:
    if tier is Tier.plain:
        return chat
    if tier is Tier.packed:
        return PackedChat(chat, library, is_sized)
    if tier is Tier.unpadded:
        return UnpaddedChat(chat, library)
    return BranchedChat(chat, library, tier.shares_the_prefix, tier.batches)


def set_up(chat: GeneralChat, folder: Path | None, is_sized: bool) -> Choice:
    """Make the model ready for its tier. What the probes found is kept in `folder`."""
    model = chat.model
    internals.encode_tiles_singly(model)
    encoding.intercept(model, chat.processor)
    undo = kernels.use_in(model)
    head.intercept(model)
    path = folder / f"tier-{_circumstances(chat, is_sized)}.json" if folder else None
    choice = _chosen(chat, path, is_sized, undo)
    limit = internals.positions_change_at(model)
    if limit and limit >= RARE_LENGTH and choice.tier is not Tier.plain:
        model.register_forward_pre_hook(partial(_refusing_positions, limit), with_kwargs=True)
    return choice


def _chosen(
    chat: GeneralChat, path: Path | None, is_sized: bool, undo: Callable[[], bool]
) -> Choice:
    """`undo` takes the CPU's quicker kernels out of the model."""
    if choice := _stored(path):
        if not choice.has_kernels:
            undo()
        return choice
    with TemporaryDirectory() as scratch, torch.inference_mode():
        asked = probes.requests(Path(scratch))
        trial = _tried(chat, asked, is_sized)
        has_kernels = trial.answered == len(asked) and trial.choice.tier is not Tier.plain
        if not has_kernels and undo():
            without = _tried(chat, asked, is_sized)
            if has_kernels := _rank(without) == _rank(trial) and trial.answered > 0:
                kernels.use_in(chat.model)
            trial = without
    choice = trial.choice._replace(has_kernels=has_kernels)
    if path and trial.is_lasting:
        note = {"format": FORMAT, **choice._asdict(), "tier": choice.tier.name}
        write_atomically(json.dumps(note).encode(), path)
    return choice


def _rank(trial: _Trial) -> tuple[int, Tier]:
    return trial.answered, trial.choice.tier


def _circumstances(chat: GeneralChat, is_sized: bool) -> str:
    """All that the probes' result rests on, besides the model's identity."""
    code = [file_digest(one) for one in sorted(Path(__file__).parent.glob("*.py"))]
    places = sorted({str(one.device.type) for one in chat.model.parameters()})
    versions = str(torch.__version__), transformers.__version__
    return digest(code, versions, places, is_sized, str(chat.processor.chat_template))[:16]


def _stored(path: Path | None) -> Choice | None:
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        if path and (note := json.loads(path.read_bytes())).pop("format") == FORMAT:
            return Choice(**note | {"tier": Tier[note["tier"]]})
    return None


def _tried(chat: GeneralChat, asked: Sequence[Request], is_sized: bool) -> _Trial:
    """In float32, unless that takes too much memory or some kernel runs only in 16 bits."""
    precisions: list[tuple[Any, float]] = [(nullcontext, IN_FLOAT32)]
    if chat.dtype != torch.float32:
        precisions = [(probes.InFloat32, IN_FLOAT32), (nullcontext, IN_16_BITS)]
    for (precision, limit), one in product(precisions, probes.chats_for(chat)):
        with precision():
            trial = _highest(one, asked, is_sized, limit)
        if trial.is_lasting:
            break
    return trial


def _highest(chat: GeneralChat, asked: Sequence[Request], is_sized: bool, limit: float) -> _Trial:
    is_lasting = True
    with encoding.handled(encoding.ENCODING, probes.remembering()):
        expected = dict(_in_the_plain_loop(chat, asked))
        if asked[0] not in expected:
            return _Trial(Choice(Tier.plain, "the plain loop fails on a probe"), 0, False)
        reason = ""
        for tier in list(Tier)[:-1]:
            if obstacle := _obstacle(tier, chat):
                reason = obstacle
                continue
            decoder = decoder_of(tier, chat, Library(chat.model, None), is_sized)
            try:
                with probes.noting_writes() as written:
                    found = probes.answered(decoder, list(expected))
                    gap = max(map(probes.distance, found, expected.values()))
            except Exception as error:  # A model may refuse in any way.
                log.debug("The tier `%s` fails.", tier.name, exc_info=True)
                is_lasting &= not isinstance(error, torch.OutOfMemoryError)
                reason = f"`{tier.name}` fails on a probe, with {type(error).__name__}"
                continue
            if isinstance(decoder, BranchedChat) and decoder.has_read_anew:
                reason = "its processor gives each wording another prefix"
                continue
            if gap <= limit:
                has_lanes = written <= (_PASSED_IN if tier.batches else set())
                has_lanes &= not _may_turn_positions(chat.model)
                return _Trial(Choice(tier, reason, has_lanes=has_lanes), len(expected), is_lasting)
            log.debug("The tier `%s` is %.2g away from the plain loop.", tier.name, gap)
            reason = f"`{tier.name}` differs from the plain loop on a probe"
    return _Trial(Choice(Tier.plain, reason), len(expected), is_lasting)


def _in_the_plain_loop(
    chat: GeneralChat, asked: Sequence[Request]
) -> Iterator[tuple[Request, Wording]]:
    """Those that the model takes at all."""
    for request in asked:
        for one in (request, *([probes.with_one_image(request)] if request.images[1:] else [])):
            try:
                [wording] = probes.answered(chat, [one])
            except Exception:
                log.debug("The plain loop fails on a probe.", exc_info=True)
            else:
                yield one, wording
                break


def _may_turn_positions(model: Any) -> bool:
    return (internals.positions_change_at(model) or RARE_LENGTH) < RARE_LENGTH


def _refusing_positions(limit: int, _: Any, __: Any, named: dict[str, Any]) -> None:
    if (positions := named.get("position_ids")) is not None and positions.max() >= limit:
        raise ModelError(
            f"A conversation has more than {limit:,} tokens. From there on this model's positions "
            "depend on the length, so wordings cannot share work. Set `fast: false` for it."
        )


def _obstacle(tier: Tier, chat: GeneralChat) -> str | None:
    """What would go wrong only with longer prompts or fuller batches than the probes have."""
    model, mark = chat.model, chat.template.image_mark
    if tier is Tier.encoded:
        return None
    if found := batch_dependence(model):
        return found
    if _may_turn_positions(model):
        return "its positions depend on the length of the longest prompt"
    if tier.shares_the_prefix and not (
        mark and "Which?" in chat.render("Which?", 1).split(mark)[-1]
    ):
        return "its chat template does not put the image before the question"
    if tier.shares_the_prefix and not internals.reads_in_parts(model):
        return "it is not known to read a prompt in parts as it does the whole"
    if tier is Tier.packed and not internals.attends_only(model):
        return "it has other layers than full and sliding attention"
    return None
