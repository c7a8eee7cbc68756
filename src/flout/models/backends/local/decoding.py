"""What the decoders of all architectures share."""

import logging
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple, Protocol, runtime_checkable

import torch

from flout.errors import ModelError
from flout.models import log_probs
from flout.models.backends.local import kernels
from flout.models.backends.local.features import Shown, Start
from flout.models.conversation import Request

log = logging.getLogger(__name__)

MAX_TOKENS = 256
"""For a request that sets no limit: a small model can ramble for ever."""
MORE_ROOM = "Give it more GPUs and a `device_map`, a smaller `dtype`, or `quantization`."


class Asked(NamedTuple):
    """A request, as a decoder reads it."""

    request: Request
    start: Start
    prompt: str
    """The whole of it, with the start."""


@dataclass
class Wording:
    """One prompt, and the tokens generated for it so far."""

    prepared: Any
    """Its start, as its decoder has prepared it."""
    prompt: str
    max_tokens: int
    tokens: list[int] = field(default_factory=list)
    ended: bool = False
    likeliest: list[tuple[int, float]] = field(default_factory=list)
    """For its answer's first token: the likeliest ones, with their log-probabilities."""
    is_at_answer: bool = True
    """Whether the next token is that first one."""
    is_thinking: bool = False
    answer_from: int = 0
    """How many of the tokens are thinking that has been closed."""
    logits: list[torch.Tensor] | None = None
    """If it is a list, each step adds its own."""

    def extend(self, token: int, stop_tokens: Collection[int]) -> bool:
        """Take the next token, and say whether another is wanted."""
        self.ended, self.is_at_answer = token in stop_tokens, False
        if not self.ended:
            self.tokens.append(token)
        return not self.ended and len(self.tokens) < self.max_tokens


class _Decoding(Protocol):
    def asked(self, request: Request) -> Asked: ...

    def decode(self, wordings: Sequence[Wording]) -> Iterator[int]:
        """Fill in the wordings greedily, and yield the position of each once it is finished."""

    def text(self, wording: Wording) -> str: ...


class PlainDecoder(_Decoding, Protocol):
    def prepare(self, start: Start) -> Any:
        """Do the work that all wordings with this start share."""


@runtime_checkable
class FastDecoder(_Decoding, Protocol):
    """One that splits `prepare` into the processor's part and the model's."""

    def read(self, start: Start) -> Shown: ...

    def length(self, shown: Shown) -> int:
        """How many tokens the start takes."""

    def prepare_together(self, shown: Sequence[Shown]) -> list[Any]: ...

    def size(self, prepared: Any) -> int:
        """In bytes."""


Decoder = PlainDecoder | FastDecoder


def by_start(wordings: Sequence[Wording]) -> Iterator[tuple[Any, list[int]]]:
    """Each prepared start, with the positions of its wordings."""
    for _, group in groupby(range(len(wordings)), lambda at: id(wordings[at].prepared)):
        positions = list(group)
        yield wordings[positions[0]].prepared, positions


def offloading(model: Any) -> str | None:
    """`device_map` may have left weights on disk, where only their own layers reach them."""
    absent = [name for name, weight in model.named_parameters() if weight.is_meta]
    return f"`device_map` has offloaded weights, such as {absent[-1]}" if absent else None


def batch_dependence(model: Any) -> str | None:
    """bitsandbytes picks the columns that it keeps in 16 bits from all the rows of a call."""
    is_in_8_bits = getattr(model, "is_loaded_in_8bit", False)
    return "in 8 bits a reply would depend on the rest of its batch" if is_in_8_bits else None


def in_float32(head: torch.nn.Linear) -> kernels.Linear:
    """For the output layer: in 16 bits, close logits round to a tie."""
    try:
        return kernels.Linear(head.weight.float(), None if head.bias is None else head.bias.float())
    except torch.OutOfMemoryError as error:
        raise ModelError(f"The model ran out of memory while it was loaded. {MORE_ROOM}") from error


def chosen(
    logits: torch.Tensor,
    wordings: Sequence[Wording],
    dtype: torch.dtype,
    suppressed: Sequence[int] = (),
) -> list[int]:
    """The best token in each wording's row. `dtype` is the model's, for the error."""
    if suppressed:
        logits[:, [one for one in suppressed if one < logits.shape[1]]] = -torch.inf
    best, tokens = logits.max(-1)
    if not best.isfinite().all():
        advice = "Set `dtype` to bfloat16 or float32." if dtype == torch.float16 else ""
        raise ModelError(
            f"In {str(dtype).removeprefix('torch.')}, the model's logits are not finite numbers, "
            f"so it has no reply. {advice or 'Its weights may be damaged.'}"
        )
    for row, one in enumerate(wordings):
        if one.logits is not None:
            one.logits.append(logits[row].clone())
    if rows := [row for row, one in enumerate(wordings) if one.is_at_answer]:
        _note_likeliest(logits[rows], [wordings[row] for row in rows])
    return tokens.tolist()


def _note_likeliest(logits: torch.Tensor, wordings: Sequence[Wording]) -> None:
    values, tokens = logits.float().log_softmax(-1).topk(log_probs.TOP)
    for wording, *top in zip(wordings, tokens.tolist(), values.tolist(), strict=True):
        wording.likeliest = list(zip(*top, strict=True))


def halved(batch: int, what: str) -> int:
    """The batch to try after running out of memory."""
    if batch == 1:
        raise ModelError(f"The model ran out of memory on a single question. {MORE_ROOM}")
    log.warning("Out of memory with %d %s at a time; going on with %d.", batch, what, batch // 2)
    return batch // 2
