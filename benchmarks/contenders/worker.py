"""What the contenders share. Each is a process that loads the model once, then takes turns."""

import json
import os
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from memory import peak_mb


class Setup(NamedTuple):
    folder: str
    dtype: str
    tiling: bool
    max_tokens: int
    threads: int
    device: str = "cpu"
    llama_cpp: str = ""
    """The folder that `make` builds it in."""


Asked = list[tuple[str, ...]]
"""For each request: an image's path or "", and the user's and the model's turns so far."""
Answer = Callable[[Asked], list[str]]


def serve(
    load: Callable[[Setup], Answer],
    extra: Callable[[Answer, Asked], dict[str, Any]] | None = None,
    after: Callable[[Answer], dict[str, Any]] | None = None,
) -> None:
    """Answer each line of standard input with a line of standard output.

    `after` follows the last round of a turn, untimed. Caches are emptied there.
    """
    import torch  # Not for those who only need `Setup`: it would count as their memory.

    results = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # Libraries print.
    setup = Setup(*json.loads(sys.argv[1]))
    torch.set_num_threads(setup.threads)
    answer = load(setup)
    for line in sys.stdin:
        turn, started = json.loads(line), time.perf_counter()
        result: dict[str, Any] = {"texts": answer(turn["asked"])}
        result["seconds"] = time.perf_counter() - started
        result["peak_mb"] = peak_mb()
        if torch.cuda.is_initialized():
            result["gpu_mb"] = torch.cuda.max_memory_allocated() / 2**20
            torch.cuda.reset_peak_memory_stats()
            torch.cuda.empty_cache()  # The next contender is on the same GPU.
        if extra and turn["extra"]:
            result |= extra(answer, turn["extra"])
        print(
            json.dumps(result | (after(answer) if after and turn["is_last"] else {})), file=results
        )
