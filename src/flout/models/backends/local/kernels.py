"""oneDNN's matrix product in place of MKL's, which is slower on AMD's processors."""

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


def use_in(model: Any) -> None:
    for layer in model.modules():
        # A layer with a `forward` of its own is one that `device_map` moves about.
        if type(layer) is torch.nn.Linear and layer.weight.is_cpu and "forward" not in vars(layer):
            layer.forward = partial(linear, weight=layer.weight, bias=layer.bias)  # type: ignore[method-assign]
