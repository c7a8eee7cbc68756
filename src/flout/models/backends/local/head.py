"""A model's output layer: only for the tokens that matter, and in float32."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

import torch

from flout.models.backends.local import kernels

_PLACES: ContextVar[Sequence[tuple[int, int]] | None] = ContextVar("places", default=None)


def intercept(model: Any, in_float32: bool = True) -> None:
    """Once for a model. It changes nothing until `only_at` is used.

    The model still does what it does to its logits afterwards, such as scaling or capping them.
    """
    if (layer := model.get_output_embeddings()) is None:
        return
    own, exact = layer.forward, _in_float32(layer) if in_float32 else None

    def forward(hidden: torch.Tensor) -> torch.Tensor:
        if (places := _PLACES.get()) is None:
            return own(hidden)
        rows, columns = map(list, zip(*places, strict=True))
        hidden = hidden[rows, columns][None]
        return exact(hidden.float().to(exact.device)) if exact else own(hidden)

    layer.forward = forward


def _in_float32(layer: Any) -> kernels.Linear | None:
    """In 16 bits, close logits round to a tie. Without room for a copy, that has to do."""
    if type(layer) is torch.nn.Linear and not layer.weight.is_meta:
        with suppress(torch.OutOfMemoryError):
            bias = None if layer.bias is None else layer.bias.detach().float()
            return kernels.Linear(layer.weight.detach().float(), bias)
    return None


@contextmanager
def only_at(places: Sequence[tuple[int, int]]) -> Iterator[None]:
    """The model's logits are then one row, with an entry for each (row, token) of these."""
    token = _PLACES.set(places)
    try:
        yield
    finally:
        _PLACES.reset(token)
