"""The share of prompt tokens that a real llama.cpp server takes from its cache, as flout asks it.

The server has its default settings, and flout sends 4 requests at a time.
"""

import os
import time

import llama_server
import workload


def main() -> None:
    parser = workload.parser(__doc__)
    parser.add_argument("--llama-cpp", type=os.path.abspath, default=".peers/llama.cpp")
    parser.add_argument("--tiling", choices=["off", "on"], default="on")
    parser.add_argument("--images", type=int, default=8)
    parser.add_argument("--wordings", type=int, choices=range(1, 12), default=7)
    options = parser.parse_args()
    setup = workload.setup(options.model, tiling=options.tiling == "on")
    questions = workload.questions(options.vqa)[: options.images]
    asked = workload.asked(questions, options.model, options.wordings)
    with llama_server.running(setup._replace(llama_cpp=options.llama_cpp)) as server:
        started = time.perf_counter()
        replies = server.backend.replies(workload.requests(asked, setup.max_tokens))
        used = [reply.usage for _, reply in replies]
        seconds = time.perf_counter() - started
    total, cached = (
        sum(one[name] for one in used) for name in ("input_tokens", "cache_read_tokens")
    )
    encoded = sum(one["cache_read_tokens"] < one["input_tokens"] / 2 for one in used)
    print(f"{cached:,} of {total:,} prompt tokens came from the cache: {cached / total:.1%}.")
    print(
        f"{len(questions)} images were read {encoded} times for {len(used)} requests, in "
        f"{seconds:.0f} s."
    )


if __name__ == "__main__":
    main()
