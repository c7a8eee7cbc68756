"""Inspect AI on a list of questions, with its log and without a scorer or a display."""

import json
import sys
import tempfile
import time

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, ContentImage, ContentText

from memory import peak_mb


def seconds(asked: list[list[str]], model: str, base_url: str, concurrency: int) -> float:
    samples = [
        Sample([ChatMessageUser(content=[ContentImage(image=path), ContentText(text=prompt)])])
        for path, prompt in asked
    ]
    with tempfile.TemporaryDirectory() as logs:
        started = time.perf_counter()
        [log] = eval(
            Task(dataset=samples),
            model=model,
            model_base_url=base_url,
            max_connections=concurrency,
            log_dir=logs,
            log_images=False,
            log_realtime=False,
            display="none",
        )
        assert log.status == "success", log.error and log.error.message
        return time.perf_counter() - started


if __name__ == "__main__":
    run = json.load(sys.stdin)
    asked = run.pop("asked")
    seconds(asked[:1], **run)  # To warm up.
    rate = len(asked) / seconds(asked, **run)
    print(json.dumps([rate, peak_mb()]))
