"""Throughput of the fast path against one `generate` call per question, side by side.

Both use the same loaded model, dtype, tiling, prompts and token limit. No reply store is involved.
"""

import argparse
import statistics
import time
from pathlib import Path

import torch
from tabulate import tabulate

import plain
from flout import images, schemas
from flout.config.loading import load
from flout.datasets import demo
from flout.models.backends.local.engine import Engine
from flout.models.model import Model, backend_module
from flout.models.types import Request

# As in a study: an original question, and six rewrites of it.
ADDITIONS = [
    "",
    " in the color photo",
    " near the middle",
    " in the small picture",
    " next to the edge of the frame",
    " in front of the background",
    " in the foreground",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=["smolvlm-256m", "smolvlm-500m", "blip"])
    parser.add_argument("--images", type=int, default=3)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--dtype", default="float32")
    options = parser.parse_args()

    config = load(Path(__file__).parents[1] / "config.yaml", [], Path.cwd())
    # The nth question of the nth image, for a mix of answer types.
    by_image = [group for _, group in demo.load(config.dataset).groupby("image")][: options.images]
    questions = [schemas.rows(group)[2 * n % len(group)] for n, group in enumerate(by_image)]
    hashes = images.check(question.image for question in questions)
    rows = []
    for name in options.models:
        entry = config.models[name].model_copy(update={"dtype": options.dtype})
        model = Model(name, entry, backend_module(entry.backend).pin(entry))
        requests = [
            Request(
                model.answer_prompt(f"{question.question[:-1]}{addition}?"),
                images.ImageRef(question.image, hashes[question.image]),
                entry.answer.max_tokens,
            )
            for question in questions
            for addition in ADDITIONS
        ]
        # No image is held or saved between calls, so every repeat encodes each image again.
        engine = Engine(entry, model.pin, images_held=0, features=None)
        rows.append([name, *measure(engine, requests, options.repeats)])
    print(f"{options.dtype}, {torch.get_num_threads()} threads, {len(ADDITIONS)} wordings an image")
    print(tabulate(rows, ["model", "plain /s", "fast /s", "ratio", "range", "same text"]))


def measure(engine: Engine, requests: list[Request], repeats: int) -> list[str]:
    def slow(batch: list[Request]) -> dict[Request, str]:
        return {
            one: plain.generate(
                engine.model, engine.processor, one.image.open(), one.prompt, one.max_tokens
            )
            for one in batch
        }

    def fast(batch: list[Request]) -> dict[Request, str]:
        return {request: reply.text for request, reply in engine.replies(batch)}

    seconds, texts = {slow: [], fast: []}, {}
    for way in seconds:
        way(requests[:1])  # Warm up.
    for _ in range(repeats):
        for way, times in seconds.items():
            started = time.perf_counter()
            texts[way] = way(requests)
            times.append(time.perf_counter() - started)
    ratios = [one / other for one, other in zip(seconds[slow], seconds[fast], strict=True)]
    same = sum(texts[slow][request] == texts[fast][request] for request in requests)
    return [
        *(f"{len(requests) / statistics.median(times):.2f}" for times in seconds.values()),
        f"{statistics.median(ratios):.1f}",
        f"{min(ratios):.1f}-{max(ratios):.1f}",
        f"{same}/{len(requests)}",
    ]


if __name__ == "__main__":
    main()
