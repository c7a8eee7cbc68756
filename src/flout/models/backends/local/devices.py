"""Where a model runs."""

import os
from collections.abc import Mapping
from typing import Any

import psutil
import torch

from flout.errors import ModelError

GPU_VARIABLES = ("SLURM_JOB_GPUS", "SLURM_STEP_GPUS", "SLURM_GPUS_ON_NODE")
STRATEGIES = ("auto", "balanced", "balanced_low_0", "sequential")
"""The values of `device_map` that name no device."""
HOST_BYTES = 2 * 10**9
"""A cluster's job gets only a part of its host's memory."""


def resolve_device(setting: str) -> torch.device:
    if setting == "auto":
        has_gpu = torch.cuda.is_available()
        if not has_gpu and any(map(os.getenv, GPU_VARIABLES)) and not os.getenv("FLOUT_ALLOW_CPU"):
            raise ModelError(
                f"This job was given a GPU, but PyTorch {torch.__version__} finds none, and would "
                "run on the CPU. Install a build for the node's driver, or set `device: cpu`."
            )
        return torch.device("cuda" if has_gpu else "cpu")
    if not _is_present(setting):
        raise ModelError(f"`device: {setting}` is set, but PyTorch finds no such device here.")
    return torch.device(setting)


def check_map(device_map: str | Mapping[str, int | str]) -> None:
    if isinstance(device_map, str) and device_map in STRATEGIES:
        return
    for place in device_map.values() if isinstance(device_map, Mapping) else [device_map]:
        if place != "disk" and not _is_present(f"cuda:{place}" if str(place).isdigit() else place):
            raise ModelError(
                f"`device_map` names '{place}', but PyTorch finds no such device here."
            )


def _is_present(name: int | str) -> bool:
    try:
        device = torch.device(name)
    except RuntimeError:
        return False
    count = getattr(getattr(torch, device.type, None), "device_count", None)
    return count is not None and (device.index or 0) < count()


def for_inputs(model: Any) -> torch.device:
    """`model.device` is that of its first weight, and one that is offloaded is on no device."""
    held = (weight.device for weight in model.parameters() if not weight.is_meta)
    return next(held, torch.device("cpu"))


def free_bytes(model: Any) -> int:
    """On the fullest of the devices that hold its weights."""

    def free(device: torch.device) -> int:
        if device.type == "cuda":
            kept = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
            return int(torch.cuda.mem_get_info(device)[0] + kept)
        # Other jobs share the host's memory, and running out of it cannot be caught.
        return min(int(psutil.virtual_memory().available) // 2, HOST_BYTES)

    return min(
        map(
            free,
            {one.device for one in model.parameters() if not one.is_meta} or {torch.device("cpu")},
        )
    )


def best_dtype(device: torch.device) -> str:
    return "bfloat16" if has_bfloat16(device) else "float32"


def has_bfloat16(device: torch.device) -> bool:
    """In hardware. Emulated, it is slower than float32."""
    if device.type == "cuda":
        with torch.cuda.device(device):
            return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())
