"""flout's local backend, with no stored replies and no stored features; and its arithmetic."""

import math
import time
from functools import partial
from typing import Any, NamedTuple

import torch
from torch.utils.flop_counter import FlopCounterMode

import workload
from contenders.worker import Asked, Setup, serve
from flout.config.models import LocalModel
from flout.models.backends import local
from flout.models.backends.local import kernels
from flout.models.backends.local.engine import Engine


class Ours(NamedTuple):
    engine: Engine
    max_tokens: int

    def __call__(self, asked: Asked) -> list[str]:
        requests = workload.requests(asked, self.max_tokens)
        replies = dict(self.engine.replies(requests))
        return [replies[request].text for request in requests]

    def forget(self) -> dict[str, Any]:
        self.engine.forget_images()
        return {}


def load(setup: Setup, **keys: Any) -> Ours:
    config = LocalModel(
        backend="transformers",
        id=setup.folder,
        dtype=setup.dtype,
        tiling=setup.tiling,
        device=setup.device,
        **keys,
    )
    return Ours(Engine(config, local.pin(config), None, local.IMAGES_HELD), setup.max_tokens)


def _linear(values: Any, *_: Any, out_shape: Any) -> int:
    return 2 * values[-1] * math.prod(out_shape)


def _convolution(values: Any, *_: Any, out_shape: Any) -> int:
    return 2 * values[1] * math.prod(out_shape)


def _attention(queries: Any, keys: Any, *_: Any, **__: Any) -> int:
    return 4 * math.prod(queries) * keys[-2]


@torch.inference_mode()
def best_rate() -> float:
    """Operations a second in a large float32 matrix product, by the fastest of three routines."""
    values, layer, seconds = torch.randn(2048, 1024), torch.nn.Linear(1024, 2048), []
    for product in (
        partial(layer, values),
        partial(kernels.Linear(layer.weight, layer.bias), values),
        partial(kernels.Convolution(layer.weight, layer.bias), values),
    ):
        for _ in range(8):
            started = time.perf_counter()
            product()
            seconds.append(time.perf_counter() - started)
    return 2 * values.numel() * layer.out_features / min(seconds)


def limit(answer: Ours, asked: Asked) -> dict[str, float]:
    if torch.cuda.is_initialized():
        return {}
    formulas = {
        torch.ops.mkldnn._linear_pointwise: _linear,
        torch.ops.mkldnn._convolution_pointwise: _convolution,
        torch.ops.aten._scaled_dot_product_flash_attention_for_cpu: _attention,
    }
    with FlopCounterMode(display=False, custom_mapping=formulas) as counter:
        answer.forget()
        for image in {
            path for path, *_ in asked
        }:  # Singly, since the counter would not see into lanes.
            answer([one for one in asked if one[0] == image])
    return {"operations": counter.get_total_flops(), "rate": best_rate()}


if __name__ == "__main__":
    serve(load, limit, Ours.forget)
