"""One `generate` call per question."""

from typing import Any

import plain
import workload
from contenders.worker import Answer, Setup, serve


def answering(model: Any, processor: Any, setup: Setup) -> Answer:
    return lambda asked: [
        plain.reply(model, processor, one, setup.tiling)
        for one in workload.requests(asked, setup.max_tokens)
    ]


if __name__ == "__main__":
    serve(lambda setup: answering(*plain.load(setup.folder, setup.dtype, setup.device), setup))
