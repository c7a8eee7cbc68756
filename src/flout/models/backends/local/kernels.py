"""Speed on the CPU. oneDNN's matrix product stands in for MKL's, which is slower on AMD."""

import ctypes
import platform
from functools import partial
from typing import Any

import torch

_HAS_ONEDNN = torch.backends.mkldnn.is_available() and hasattr(
    torch.ops.mkldnn, "_linear_pointwise"
)


def linear(values: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None) -> torch.Tensor:
    if (
        _HAS_ONEDNN
        and weight.is_cpu
        and weight.dtype == torch.float32
        and not torch.is_grad_enabled()
    ):
        return torch.ops.mkldnn._linear_pointwise(values, weight, bias, "none", [], "")
    return torch.nn.functional.linear(values, weight, bias)


def _keep_freed_memory() -> None:
    """glibc gives a large tensor's pages back at once, and the next has to fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold, libc = -1, -3, ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 2**30)
        libc.mallopt(mmap_threshold, 2**25)


def use_in(model: Any) -> None:
    _keep_freed_memory()
    for layer in model.modules():
        # A layer with a `forward` of its own is one that `device_map` moves about.
        if type(layer) is torch.nn.Linear and layer.weight.is_cpu and "forward" not in vars(layer):
            layer.forward = partial(linear, weight=layer.weight, bias=layer.bias)  # type: ignore[method-assign]
