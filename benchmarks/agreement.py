"""How often flout's text is the `generate` loop's, in float32 and in bfloat16."""

from collections.abc import Callable
from typing import Any

import torch
from PIL import Image
from tabulate import tabulate

import plain
import workload
from contenders import ours
from contenders.worker import Asked, Setup


def remembering(encode: Callable[..., Any]) -> Callable[..., Any]:
    """The loop encodes the same pixels for each wording, to the same bits. Once is enough here."""
    last: list[Any] = []

    def forward(pixel_values: torch.Tensor, **others: Any) -> Any:
        if not last or not torch.equal(last[0], pixel_values):
            last[:] = pixel_values, encode(pixel_values=pixel_values, **others)
        return last[1]

    return forward


def loop(setup: Setup, asked: Asked) -> list[str]:
    model, processor = plain.load(setup.folder, setup.dtype)
    encoder = getattr(model, "model", model).vision_model
    encoder.forward = remembering(encoder.forward)
    return [
        plain.generate(model, processor, Image.open(path).convert("RGB"), text, setup.max_tokens)
        for path, text in asked
    ]


def main() -> None:
    parser = workload.parser(__doc__)
    parser.add_argument("--images", type=int, default=10)
    options = parser.parse_args()
    model = workload.model(options.model)
    folder, max_tokens = str(model.pin.folder), model.config.answer.max_tokens
    questions = workload.questions(options.vqa)[: options.images]
    asked, texts = workload.asked(questions, options.model, len(workload.FORMS)), {}
    for dtype in ("float32", "bfloat16"):
        setup = Setup(folder, dtype, False, max_tokens, torch.get_num_threads())
        texts["loop", dtype] = loop(setup, asked)
        texts["flout", dtype] = ours.load(setup)(asked)

    def same(one: list[str], other: list[str]) -> str:
        return f"{sum(a == b for a, b in zip(one, other, strict=True))} of {len(asked)}"

    rows = [
        [name, dtype, same(found, texts["loop", "float32"]), same(found, texts["loop", dtype])]
        for (name, dtype), found in texts.items()
    ]
    print(tabulate(rows, ["", "dtype", "as the loop in float32", "as the loop in its dtype"]))


if __name__ == "__main__":
    main()
