"""Where a model runs."""

import os

import torch

from flout.errors import ModelError

GPU_VARIABLES = ("SLURM_JOB_GPUS", "SLURM_STEP_GPUS", "SLURM_GPUS_ON_NODE")


def resolve_device(setting: str) -> torch.device:
    if setting == "auto":
        has_gpu = torch.cuda.is_available()
        if not has_gpu and any(map(os.getenv, GPU_VARIABLES)) and not os.getenv("FLOUT_ALLOW_CPU"):
            raise ModelError(
                f"This job was given a GPU, but PyTorch {torch.__version__} finds none, and would "
                "run on the CPU. Install a build for the node's driver, or set `device: cpu`."
            )
        return torch.device("cuda" if has_gpu else "cpu")
    device = torch.device(setting)
    present = {"cpu": 1, "cuda": torch.cuda.device_count(), "mps": torch.mps.device_count()}
    if (device.index or 0) >= present[device.type]:
        raise ModelError(f"`device: {setting}` is set, but PyTorch finds no such device here.")
    return device


def best_dtype(device: torch.device) -> str:
    return "bfloat16" if has_bfloat16(device) else "float32"


def has_bfloat16(device: torch.device) -> bool:
    """In hardware. Emulated, it is slower than float32."""
    if device.type == "cuda":
        with torch.cuda.device(device):
            return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())
