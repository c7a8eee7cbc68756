"""How often flout's text is the `generate` loop's, in float32 and in bfloat16."""

from collections.abc import Callable
from typing import Any

import torch
from tabulate import tabulate

import plain
import workload
from contenders import loop, ours
from contenders.worker import Answer, Setup


def remembering(encode: Callable[..., Any]) -> Callable[..., Any]:
    """The loop encodes the same pixels for each wording, to the same bits. Once is enough here."""
    last: list[Any] = []

    def forward(pixel_values: torch.Tensor, **others: Any) -> Any:
        if not last or not torch.equal(last[0], pixel_values):
            last[:] = pixel_values, encode(pixel_values=pixel_values, **others)
        return last[1]

    return forward


def reference(setup: Setup) -> Answer:
    model, processor = plain.load(setup.folder, setup.dtype)
    encoder = getattr(model, "model", model).vision_model
    encoder.forward = remembering(encoder.forward)
    return loop.answering(model, processor, setup)


def main() -> None:
    parser = workload.parser(__doc__)
    parser.add_argument("--images", type=int, default=10)
    options = parser.parse_args()
    questions = workload.questions(options.vqa)[: options.images]
    asked, texts = workload.asked(questions, options.model, len(workload.FORMS)), {}
    for dtype in ("float32", "bfloat16"):
        setup = workload.setup(options.model, dtype)
        texts["loop", dtype] = reference(setup)(asked)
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
