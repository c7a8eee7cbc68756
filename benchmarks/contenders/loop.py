"""One `generate` call per question."""

from PIL import Image

import plain
from contenders.worker import Answer, Setup, serve


def load(setup: Setup) -> Answer:
    model, processor = plain.load(setup.folder, setup.dtype)
    return lambda asked: [
        plain.generate(
            model, processor, Image.open(path).convert("RGB"), text, setup.max_tokens, setup.tiling
        )
        for path, text in asked
    ]


if __name__ == "__main__":
    serve(load)
