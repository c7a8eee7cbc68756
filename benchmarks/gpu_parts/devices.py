"""Timing a device, and clearing it for the next model."""

import gc
import time
from collections.abc import Callable
from typing import TypeVar

import torch

Result = TypeVar("Result")


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    """A GPU works on after a call has returned, so the clock waits for it at both ends."""
    _wait()
    started = time.perf_counter()
    result = work()
    _wait()
    return result, time.perf_counter() - started


def _wait() -> None:
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()


def cleared() -> float:
    """Free the models that are no longer used. Gives the GPU's peak since the last time, in GB."""
    gc.collect()
    if not torch.cuda.is_initialized():
        return 0
    peak = torch.cuda.max_memory_allocated()
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    return peak / 1e9


def sixteen_bits(device: torch.device) -> str:
    is_old = device.type == "cuda" and not torch.cuda.is_bf16_supported(including_emulation=False)
    return "float16" if is_old else "bfloat16"


def matrix_rate(device: torch.device, dtype: str, side: int) -> float:
    """Operations a second in products of two square matrices: the best of ten runs of twenty."""
    values, weights = torch.randn(2, side, side, device=device, dtype=getattr(torch, dtype))

    def products() -> None:
        for _ in range(20):
            torch.nn.functional.linear(values, weights)

    return 20 * 2 * side**3 / min(timed(products)[1] for _ in range(10))
