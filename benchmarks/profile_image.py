"""Where flout's time goes on one photograph under the default profile, second turns aside."""

import time
from collections import Counter

import torch
from tabulate import tabulate

import workload
from contenders import ours

PARTS = {
    "mkldnn::_convolution_pointwise": "the image's matrix products",
    "onednn::qlinear_pointwise": "the image's matrix products",
    "mkldnn::_linear_pointwise": "the text's matrix products",
    "aten::_scaled_dot_product_flash_attention_for_cpu": "attention",
}


def main() -> None:
    parser = workload.parser(__doc__)
    parser.add_argument("--int8", action="store_true")
    options = parser.parse_args()
    keys = {"vision_quantization": "int8"} if options.int8 else {}
    questions = workload.questions(options.vqa)
    answer = ours.load(workload.setup(options.model, tiling=True), **keys)
    torch.set_num_threads(1)  # As in a lane, where the profiler would not follow.
    talks = workload.in_the_profile(questions[:200], options.model)[0]
    with torch.profiler.profile() as profile:
        started = time.perf_counter()
        answer([one for one in talks if len(one) == 2])
        total = time.perf_counter() - started
    parts: Counter[str] = Counter()
    for event in profile.key_averages():
        parts[PARTS.get(event.key, "other tensor work")] += event.self_cpu_time_total / 1e6
    parts["resizing, tokenising and Python"] = total - parts.total()
    print(tabulate([name, f"{seconds / total:.0%}"] for name, seconds in parts.most_common()))


if __name__ == "__main__":
    main()
