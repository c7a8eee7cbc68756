"""The share of prompt tokens that a real llama.cpp server takes from its cache, on the profile.

flout's order is set beside whole rounds: all first turns of the study, and then all second turns.
The server keeps only what is in its slots, as it would in a study that outgrows its memory.
"""

import os
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
from tabulate import tabulate

import llama_server
import workload
from flout import Workspace
from flout.answering.predictions import Arms, answer
from flout.config.models import ModelConfig, model_config
from flout.models.model import Model
from flout.models.types import Pin


def measure(config: ModelConfig, study: tuple[pd.DataFrame, Arms], in_rounds: bool) -> list[object]:
    with tempfile.TemporaryDirectory() as scratch:
        model = Model("served", config, Pin(), Workspace(Path(scratch)))
        if in_rounds:
            model.backend = SimpleNamespace(replies=model.backend.replies)
        answer(model, *study)
        requests = model.store.requests()
    used = [model.store.get(key).usage for key, one in requests.items() if one.images]
    total = sum(one["input_tokens"] for one in used)
    cached = sum(one["cache_read_tokens"] for one in used)
    # Less than this comes before the image.
    least = min(one["input_tokens"] for one in used) / 2
    reads = sum(one["cache_read_tokens"] < least for one in used)
    return [len(used), reads, total, f"{cached / total:.1%}"]


def main() -> None:
    parser = workload.parser(__doc__)
    parser.add_argument("--llama-cpp", type=os.path.abspath, default=".peers/llama.cpp")
    parser.add_argument("--tiling", choices=["off", "on"], default="on")
    parser.add_argument("--images", type=int, default=8)
    parser.add_argument("--slots", type=int, default=4, help="and requests at a time")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    setup = workload.setup(options.model, tiling=options.tiling == "on", threads=options.threads)
    study = workload.profile(workload.questions(options.vqa)[: options.images])
    limits = "--parallel", str(options.slots), "--cache-ram", "0"
    with llama_server.running(setup._replace(llama_cpp=options.llama_cpp), *limits) as server:
        entry = {"backend": "openai-compatible", "id": "model", "base_url": f"{server.address}/v1"}
        entry |= {"concurrency": options.slots, "logprobs": False, "timeout": 3600}
        config = model_config(entry | {"answer": {"max_tokens": setup.max_tokens}})
        rows = [
            [order, *measure(config, study, in_rounds)]
            for order, in_rounds in (("flout's", False), ("whole rounds", True))
        ]
    headers = ["order", "requests with an image", "images read", "prompt tokens", "from the cache"]
    print(tabulate(rows, headers))


if __name__ == "__main__":
    main()
