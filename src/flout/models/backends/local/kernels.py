"""Speed on the CPU: oneDNN's matrix product, on weights that are laid out for it once."""

import ctypes
import platform
from typing import Any

import torch

_ONEDNN = torch.ops.mkldnn
_HAS_ONEDNN = torch.backends.mkldnn.is_available() and all(
    hasattr(_ONEDNN, name) for name in ("_linear_pointwise", "_reorder_linear_weight")
)


class Linear:
    """What a layer computes, without gradients."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        self.device, self._weight, self._bias = weight.device, weight.detach(), bias
        self._suits_onednn = _suits_onednn(weight)

    def __call__(self, values: torch.Tensor) -> torch.Tensor:
        if not self._suits_onednn:
            return torch.nn.functional.linear(values, self._weight, self._bias)
        # Not before it is needed: a job that finds its images' features never runs the encoder.
        if not self._weight.is_mkldnn:
            self._weight = _ONEDNN._reorder_linear_weight(self._weight, None)
        return _ONEDNN._linear_pointwise(values, self._weight, self._bias, "none", [], "")


def _suits_onednn(weight: torch.Tensor) -> bool:
    return _HAS_ONEDNN and weight.is_cpu and weight.dtype == torch.float32


def _keep_freed_memory() -> None:
    """glibc gives a large tensor's pages back at once, and the next has to fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold, libc = -1, -3, ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 2**30)
        libc.mallopt(mmap_threshold, 2**25)


def use_in(model: Any, besides: Any = None) -> None:
    """Only for the fast path's architectures, which read a layer's weight through its `forward`.

    The layers hand their weights over, so that none is held twice. Those of the module `besides`,
    and the output layer, stay as they are.
    """
    _keep_freed_memory()
    kept = {model.get_output_embeddings(), *(besides.modules() if besides else ())}
    for layer in model.modules():
        # A layer with a `forward` of its own is one that `device_map` moves about.
        is_plain = type(layer) is torch.nn.Linear and "forward" not in vars(layer)
        if is_plain and layer not in kept and _suits_onednn(layer.weight):
            layer.forward = Linear(layer.weight, layer.bias)
            stand_in = torch.tensor(torch.nan).expand_as(layer.weight)
            layer.weight = torch.nn.Parameter(stand_in, requires_grad=False)
