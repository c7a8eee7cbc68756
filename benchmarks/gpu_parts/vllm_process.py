"""vLLM in a process of its own, which is stopped when the time is up."""

import json
import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from gpu_parts.loop import written
from gpu_parts.questions import REPLY_TOKENS, Replies

JOB = Path(__file__).with_name("vllm_job.py")


class NoResult(Exception):
    pass


def results(
    python: str, folder: Path, dtype: str, processor: Any, runs: Sequence[Replies], seconds: float
) -> list[dict[str, Any]]:
    """The `seconds` and `texts` of the runs that it finished, after a first one to warm up."""
    job, found, log = (folder.with_name(f"vllm.{end}") for end in ("json", "jsonl", "log"))
    asked = [
        [
            [[written(processor, one), one.image and one.image.path] for one in requests]
            for _, requests in groupby(run, lambda one: len(one.turns))
        ]
        for run in runs
    ]
    settings = {"folder": str(folder), "dtype": dtype, "max_tokens": REPLY_TOKENS}
    job.write_text(json.dumps(settings | {"runs": asked}))
    found.touch()
    with log.open("w") as output:
        process = subprocess.Popen(
            [python, JOB, job, found],
            stdout=output,
            stderr=output,
            env=os.environ | {"HF_HUB_OFFLINE": "1", "VLLM_NO_USAGE_STATS": "1"},
            start_new_session=True,
        )
    try:
        ending = f"it ended with the code {process.wait(max(seconds, 0))}"
    except subprocess.TimeoutExpired:
        ending = "the time was up"
    finally:
        with suppress(ProcessLookupError):  # Its engine is a further process, in the same group.
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    if not (lines := found.read_text().splitlines()[1:]):
        raise NoResult(f"{ending}. Its last output:\n{log.read_text(errors='replace')[-2000:]}")
    return list(map(json.loads, lines))
