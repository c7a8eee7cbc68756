"""One `generate` call per question."""

from typing import Any

from PIL import Image

import plain
from contenders.worker import Answer, Setup, serve


def answering(model: Any, processor: Any, setup: Setup) -> Answer:
    return lambda asked: [
        plain.generate(
            model, processor, Image.open(path).convert("RGB"), text, setup.max_tokens, setup.tiling
        )
        for path, text in asked
    ]


if __name__ == "__main__":
    serve(lambda setup: answering(*plain.load(setup.folder, setup.dtype, setup.device), setup))
