"""Speed on the CPU: the same float32 arithmetic by quicker routines, without gradients."""

import math
from collections.abc import Callable
from typing import Any

import torch

from flout.models.backends.local.transformers_internals import image_modules, replace_gelu

_ONEDNN = torch.ops.mkldnn
_HAS_ONEDNN = torch.backends.mkldnn.is_available() and all(
    hasattr(_ONEDNN, f"_{kind}_pointwise") and hasattr(_ONEDNN, f"_reorder_{kind}_weight")
    for kind in ("linear", "convolution")
)
_FITS_THE_CACHE, _USUAL_ROWS = 2**16, 1024
_ONE_BY_ONE = [0, 0], [1, 1], [1, 1], 1
"""Padding, stride, dilation and groups."""


class Linear:
    """A layer for few rows at a time, on weights that are laid out for oneDNN once."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        self.device, self._weight, self._bias = weight.device, weight.detach(), bias
        if _suits_onednn(weight):
            self._weight = _ONEDNN._reorder_linear_weight(self._weight, None)

    def weight(self) -> torch.Tensor:
        return self._weight.to_dense()

    def __call__(self, values: torch.Tensor) -> torch.Tensor:
        if not self._weight.is_mkldnn:
            return torch.nn.functional.linear(values, self._weight, self._bias)
        return _ONEDNN._linear_pointwise(values, self._weight, self._bias, "none", [], "")


class Convolution:
    """For an image's many rows: on AMD, oneDNN's 1 x 1 convolution beats a matrix product."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        kernel = weight.detach()[:, :, None, None].contiguous(memory_format=torch.channels_last)
        usual = [1, weight.shape[1], 1, _USUAL_ROWS]
        self._weight = _ONEDNN._reorder_convolution_weight(kernel, *_ONE_BY_ONE, usual)
        self._bias = bias

    def weight(self) -> torch.Tensor:
        return self._weight.to_dense()[:, :, 0, 0]

    def __call__(self, values: torch.Tensor) -> torch.Tensor:
        pixels = values.reshape(1, 1, -1, values.shape[-1]).permute(0, 3, 1, 2)
        found = _ONEDNN._convolution_pointwise(
            pixels, self._weight, self._bias, *_ONE_BY_ONE, "none", [], ""
        )
        return found.permute(0, 2, 3, 1).reshape(*values.shape[:-1], -1)


def gelu(values: torch.Tensor) -> torch.Tensor:
    """GELU's tanh form, as (1 + tanh(u)) / 2 = sigmoid(2u): tanh is the slower of the two."""
    values, slope = values.contiguous(), math.sqrt(8 / math.pi)
    offset, found = values.new_tensor(slope), torch.empty_like(values)
    size = _FITS_THE_CACHE * torch.get_num_threads()
    for part, out in zip(values.view(-1).split(size), found.view(-1).split(size), strict=True):
        torch.addcmul(offset, part, part, value=0.044715 * slope, out=out)
        out.mul_(part).sigmoid_().mul_(part)
    return found


def _suits_onednn(weight: torch.Tensor) -> bool:
    return _HAS_ONEDNN and weight.is_cpu and weight.dtype == torch.float32


def _is_plain(layer: Any) -> bool:
    # A layer with a `forward` of its own is one that `device_map` moves about.
    is_own = type(layer) is torch.nn.Linear and "forward" not in vars(layer)
    return is_own and _suits_onednn(layer.weight)


def _hand_over(layer: Any, product: type[Linear | Convolution]) -> None:
    """So that no weight is held twice. A model that reads it directly finds no numbers there."""
    layer.forward = product(layer.weight, layer.bias)
    stand_in = torch.tensor(torch.nan).expand_as(layer.weight)
    layer.weight = torch.nn.Parameter(stand_in, requires_grad=False)


def use_for_images(model: Any) -> None:
    if not all(map(_suits_onednn, model.parameters())):
        return
    for part in image_modules(model):
        replace_gelu(part, gelu)
        if _is_plain(part):
            _hand_over(part, Convolution)
        elif type(part) is torch.nn.Conv2d:
            # Else the patches stay transposed in memory, and every layer copies them.
            part.weight.data = part.weight.data.contiguous(memory_format=torch.channels_last)


def use_in(model: Any) -> Callable[[], bool]:
    """Gives a function that takes the products out again, and says whether there were any."""
    output = model.get_output_embeddings()
    layers = [one for one in model.modules() if _is_plain(one) and one is not output]
    use_for_images(model)
    for layer in filter(_is_plain, layers):
        _hand_over(layer, Linear)

    def undo() -> bool:
        for layer in layers:
            weight = vars(layer).pop("forward").weight()
            layer.weight = torch.nn.Parameter(weight, requires_grad=False)
        return bool(layers)

    return undo
