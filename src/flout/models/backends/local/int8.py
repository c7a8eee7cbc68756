"""`vision_quantization: int8`: the image encoder's linear layers, by PyTorch's oneDNN kernels.

Each output channel has a scale, and each token a range of its own. So there is no calibration, and
no image's result depends on another's.
"""

import math
from typing import Any

import torch

from flout.errors import ModelError
from flout.models.backends.local import kernels
from flout.models.backends.local.transformers_internals import encoder_modules

WEIGHT_STEPS, VALUE_STEPS = 90, 180
"""Without VNNI, a processor adds two products in 16 bits, and more steps could overflow."""
_FITS_THE_CACHE = 2**17
MIXED = 64
"""A few channels are far larger than the rest, and mixing spreads them. More gains nothing."""


class Linear:
    def __init__(self, layer: torch.nn.Linear) -> None:
        self._block = math.gcd(MIXED, layer.in_features)
        self._mixer = kernels.Linear(_hadamard(self._block), None)
        weight = self._mixed(layer.weight.detach())
        self._scales = weight.abs().amax(1).clamp(min=1e-12) / WEIGHT_STEPS
        steps = (weight / self._scales[:, None]).round()
        self._weight = torch.ops.onednn.qlinear_prepack(steps.to(torch.int8), None)
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        bias = torch.zeros(len(weight)) if layer.bias is None else layer.bias.detach()
        self._offsets = torch.stack([steps.sum(1) * self._scales, bias])

    def _mixed(self, rows: torch.Tensor) -> torch.Tensor:
        """A rotation. Done to both the weights and the values, it leaves their product as it is."""
        return self._mixer(rows.reshape(-1, self._block)).view(-1, rows.shape[-1])

    def _quantized(self, rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The values as steps up from each row's lowest, that value, and the size of a step."""
        rows = self._mixed(rows)
        low = rows.amin(1, keepdim=True)
        step = (rows.amax(1, keepdim=True) - low).clamp_(min=1e-12) / VALUE_STEPS
        rounded = rows.sub_(low - step / 2).div_(step).numpy().astype("uint8")
        return torch.from_numpy(rounded), low, step

    def __call__(self, values: torch.Tensor) -> torch.Tensor:
        rows = values.detach().reshape(-1, values.shape[-1])
        parts = rows.split(max(1, _FITS_THE_CACHE * torch.get_num_threads() // rows.shape[1]))
        steps, low, step = map(torch.cat, zip(*map(self._quantized, parts), strict=True))
        found = torch.ops.onednn.qlinear_pointwise(
            *(steps, 1.0, 0, self._weight, self._scales, self._zeros, None),
            *(1.0, 0, torch.float32, "none", [], ""),
        )
        found.mul_(step).addmm_(torch.cat([low, torch.ones_like(low)], 1), self._offsets)
        return found.view(*values.shape[:-1], -1)


def _hadamard(size: int) -> torch.Tensor:
    matrix = torch.ones(1, 1)
    while len(matrix) < size:
        matrix = torch.kron(matrix, torch.tensor([[1.0, 1.0], [1.0, -1.0]]))
    return matrix / math.sqrt(size)


def use_for_images(model: Any) -> None:
    layers: list[Any] = [one for one in encoder_modules(model) if type(one) is torch.nn.Linear]
    if not layers or "onednn" not in torch.backends.quantized.supported_engines:
        lack = "this PyTorch lacks oneDNN" if layers else "flout finds no image encoder in it"
        raise ModelError(f"`vision_quantization` cannot apply to {model.name_or_path}: {lack}.")
    for layer in layers:
        layer.forward = Linear(layer)
