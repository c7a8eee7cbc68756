"""About how long requests take a model, from its arithmetic and this machine's speed at that.

No weights are read, so it takes seconds for a model of any size.
"""

import math
import os
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import torch
import transformers

from flout.config.models import LocalModel
from flout.models.backends.local import devices, kernels, loading, processors
from flout.models.backends.local.template import Template
from flout.models.backends.local.transformers_internals import encoder_modules, without_weights
from flout.models.types import Pin, Request

TOKENS_PER_REQUEST = 45
"""For its own text, and as the worth of the slower steps of decoding."""
EFFICIENCY = 0.85
"""The share of a large matrix product's speed that a whole model reaches."""
MEASURING_SECONDS = 0.5


class Effort(NamedTuple):
    """On average."""

    seconds: float
    """For the images of one question."""
    tiles: float
    """Of one image."""


class Estimator:
    def __init__(self, config: LocalModel, pin: Pin) -> None:
        folder = str((pin.base or {}).get("folder", pin.folder))
        with loading.plain_errors(config):
            self._shape = transformers.AutoConfig.from_pretrained(folder)
            self._processor = loading.besides_weights(config, pin, folder, self._shape)[0]
            model = without_weights(self._shape)
        self._config, self._is_chat = config, pin.follows_instructions
        self._in_encoder = _weights_in(encoder_modules(model))
        others = (one for one in model.modules() if one is not model.get_output_embeddings())
        self._in_text = _weights_in(list(others)) - self._in_encoder
        device = devices.resolve_device(config.device)
        dtype = devices.best_dtype(device) if config.dtype == "auto" else config.dtype
        self._threads = min(config.resources.cpus, os.cpu_count() or 1)
        self._rate = EFFICIENCY * _operations_per_second(device, dtype, self._threads)

    def of(self, firsts: Sequence[Request], requests: float, is_tiled: bool) -> Effort:
        """The images of each of `firsts` get so many requests. Only the plain loop reads anew."""
        started = time.perf_counter()
        inputs = [self._processed(one, is_tiled) for one in firsts]
        resizing = (time.perf_counter() - started) / self._threads
        operations = sum(self._operations(one, requests) for one in inputs)
        tiles = sum(_tiles(one["pixel_values"]) for one in inputs)
        images = sum(len(one.images) for one in firsts)
        return Effort((resizing + operations / self._rate) / len(firsts), tiles / images)

    def _processed(self, request: Request, is_tiled: bool) -> Any:
        processor, config = self._processor, self._config
        template = Template(processor, config.chat_template_kwargs)
        return processor(
            text=[template.written(request) if self._is_chat else request.prompt],
            images=processors.of_one_text([one.open() for one in request.images]),
            images_kwargs=processors.image_options(processor, config, is_tiled),
            return_tensors="pt",
        )

    def _operations(self, inputs: Any, requests: float) -> float:
        """Two for each weight and token, and the encoder's attention within each tile."""
        vision, pixels = self._shape.vision_config, inputs["pixel_values"]
        size = getattr(vision, "patch_size", 16)
        side = size if isinstance(size, int) else size[0]
        # Some processors hand over patches, and others whole tiles.
        is_in_patches = pixels.dim() < 4
        patches = math.prod(pixels.shape[:-1]) if is_in_patches else pixels.numel() / (3 * side**2)
        layers = getattr(vision, "num_hidden_layers", None) or getattr(vision, "depth", 1)
        width = math.sqrt(self._in_encoder / (12 * layers))
        attention = 4 * layers * width * patches**2 / _tiles(pixels)
        readings = 1 if self._config.fast else requests
        tokens = readings * inputs["input_ids"].shape[1] + requests * TOKENS_PER_REQUEST
        encoding = 2 * self._in_encoder * patches + attention
        return float(readings * encoding + 2 * self._in_text * tokens)


def _tiles(pixels: torch.Tensor) -> int:
    return math.prod(pixels.shape[:-3])


def _weights_in(modules: Sequence[Any]) -> int:
    return sum(one.weight.numel() for one in modules if isinstance(one, torch.nn.Linear))


@cache
@torch.inference_mode()
def _operations_per_second(device: torch.device, dtype: str, threads: int) -> float:
    side, before = 1024 if device.type == "cpu" else 4096, torch.get_num_threads()
    values = torch.ones(side, side, device=device, dtype=getattr(torch, dtype))
    product: Callable[[], torch.Tensor] = partial(kernels.Linear(values, None), values)
    torch.set_num_threads(threads)
    try:
        product()
        started, count = time.perf_counter(), 0
        while (seconds := time.perf_counter() - started) < MEASURING_SECONDS:
            product()[0, 0].item()  # Reading a value waits for a GPU.
            count += 1
    finally:
        torch.set_num_threads(before)
    return 2 * side**3 * count / seconds
