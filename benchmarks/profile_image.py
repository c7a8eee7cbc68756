"""Where flout's time goes on three photographs with seven wordings each."""

import time
from collections import Counter
from typing import Any
from unittest.mock import patch

import torch
from tabulate import tabulate

import workload
from contenders import ours
from flout.models.backends.local import blas

IMAGE, TEXT = "the image's matrix products", "the text's matrix products"
PARTS = {
    IMAGE: IMAGE,
    "mkldnn::_convolution_pointwise": IMAGE,
    "onednn::qlinear_pointwise": IMAGE,
    TEXT: TEXT,
    "mkldnn::_linear_pointwise": TEXT,
    "aten::_scaled_dot_product_flash_attention_for_cpu": "attention",
}


def main() -> None:
    parser = workload.parser(__doc__)
    parser.add_argument("--int8", action="store_true")
    options, product = parser.parse_args(), blas.product
    keys = {"vision_quantization": "int8"} if options.int8 else {}
    questions, answer = (
        workload.questions(options.vqa),
        ours.load(workload.setup(options.model), **keys),
    )

    def named(values: torch.Tensor, weight: torch.Tensor, bias: Any) -> torch.Tensor:
        """The profiler does not see NumPy. Only the text's weights are laid out anew."""
        with torch.profiler.record_function(TEXT if weight.is_contiguous() else IMAGE):
            return product(values, weight, bias)

    torch.set_num_threads(1)  # As in a lane, where the profiler would not follow.
    answer(workload.asked(questions[:1], options.model, 1))
    with patch.object(blas, "product", named), torch.profiler.profile() as profile:
        started = time.perf_counter()
        answer(workload.asked(questions[:3], options.model, 7))
        total = time.perf_counter() - started
    parts: Counter[str] = Counter()
    for event in profile.key_averages():
        parts[PARTS.get(event.key, "other tensor work")] += event.self_cpu_time_total / 1e6
    parts["resizing, tokenising and Python"] = total - parts.total()
    print(
        tabulate([name, f"{one:.2f} s", f"{one / total:.0%}"] for name, one in parts.most_common())
    )


if __name__ == "__main__":
    main()
