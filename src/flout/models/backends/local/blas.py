"""Matrix products through NumPy, whose OpenBLAS beats PyTorch's routines on AVX2 processors.

OpenBLAS gets one thread at a time, since its idle threads and PyTorch's would fight for the cores.
"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import numpy as np
import torch
from threadpoolctl import ThreadpoolController

MOST_THREADS = 4
"""With more, a lane has several, and PyTorch's routines share their work out better."""


def is_quicker() -> bool:
    is_avx2 = torch.backends.cpu.get_cpu_capability() == "AVX2"
    return is_avx2 and torch.get_num_threads() <= MOST_THREADS and len(_openblas()) > 0


def one_thread() -> AbstractContextManager[Any]:
    is_so = all(one.num_threads == 1 for one in _openblas().lib_controllers)
    return nullcontext() if is_so else _openblas().limit(limits=1)


def product(values: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None) -> torch.Tensor:
    """`weight` is a linear layer's, transposed. Each of this lane's threads takes some rows."""
    rows, threads = values.detach().reshape(-1, values.shape[-1]), torch.get_num_threads()
    found = rows.new_empty(len(rows), weight.shape[1])

    def multiply(part: torch.Tensor, result: torch.Tensor) -> None:
        np.matmul(part.numpy(), weight.numpy(), out=result.numpy())

    own, *others = zip(rows.chunk(threads), found.chunk(threads), strict=True)
    with one_thread():
        shared = [_helpers().submit(multiply, *one) for one in others]
        multiply(*own)
        for one in shared:
            one.result()
    return (found if bias is None else found.add_(bias)).view(*values.shape[:-1], -1)


@cache
def _openblas() -> ThreadpoolController:
    return ThreadpoolController().select(internal_api="openblas")


@cache
def _helpers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(MOST_THREADS - 1)
