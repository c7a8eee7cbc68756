"""How many closed answers change in bfloat16, and what drop that alone would show."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from torch.nn import functional

import workload
from contenders import ours
from flout.data import datasets
from flout.formats import format_of
from flout.models.backends.local import devices
from flout.scoring.extraction import read

DTYPES = ("float32", "bfloat16")
IMAGES_AT_A_TIME = 4


def accumulating_in_float32(operation: Callable[..., Any]) -> Callable[..., Any]:
    """As hardware for bfloat16 does it: exact products, summed in float32 and rounded once."""

    def widened(value: Any) -> Any:
        return value.float() if getattr(value, "dtype", None) == torch.bfloat16 else value

    def run(first: torch.Tensor, *given: Any, **named: Any) -> torch.Tensor:
        options = {name: widened(one) for name, one in named.items()}
        return operation(widened(first), *map(widened, given), **options).to(first.dtype)

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gqa", type=Path, help="a folder with GQA's files")
    parser.add_argument("--model", default="smolvlm-256m", help="one of config.yaml's")
    parser.add_argument("--images", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="stop sooner")
    options = parser.parse_args()
    if not devices.has_bfloat16(torch.device("cpu")):  # PyTorch's own emulation would take hours.
        for name in ("linear", "conv2d", "scaled_dot_product_attention"):
            setattr(functional, name, accumulating_in_float32(getattr(functional, name)))
    module, config = datasets.from_settings({"kind": "gqa", "path": str(options.gqa.absolute())})
    closed = module.load(config).query("group == 'closed'")
    # Encoding takes the time, so the photographs with the most questions come first.
    images = closed["image"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    answering = {one: ours.load(workload.setup(options.model, one)) for one in DTYPES}
    prompt_of, rows = workload.model(options.model).answer_prompt, []
    chosen, started = images.index[: options.images], time.monotonic()
    for start in range(0, len(chosen), IMAGES_AT_A_TIME):
        if time.monotonic() - started > options.seconds:
            break
        some = closed[closed["image"].isin(chosen[start : start + IMAGES_AT_A_TIME])]
        asked = [(one.image, prompt_of(one.question)) for one in some.itertuples()]
        replies = zip(*(answering[one](asked) for one in DTYPES), strict=True)
        for question, both in zip(some.itertuples(), replies, strict=True):
            form = format_of(question.majority_answers, closed=True).form
            answers = [read(reply, question.question, form).answer for reply in both]
            right = [one in question.majority_answers for one in answers]
            rows.append((question.image, answers[0] != answers[1], *right))
    report(pd.DataFrame(rows, columns=["image", "changed", *DTYPES]))


def report(table: pd.DataFrame) -> None:
    exact, rounded = (table[one] for one in DTYPES)
    lost, gained = (exact & ~rounded).sum(), (rounded & ~exact).sum()
    print(f"{len(table)} closed questions on {table['image'].nunique()} photographs.")
    print(f"{table['changed'].sum()} answers change ({table['changed'].mean():.1%}).")
    print(f"Right: {exact.sum()} in float32 and {rounded.sum()} in bfloat16.")
    print(f"{lost} are lost and {gained} gained: a drop of {(lost - gained) / exact.sum():.1%}.")


if __name__ == "__main__":
    main()
