"""vLLM on the prompts in a file. It runs in vLLM's own environment, which has no flout."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from PIL import Image
from vllm import LLM, SamplingParams


def with_images(asked: list[list[Any]]) -> list[dict[str, Any]]:
    """An image that has a name is not hashed again for each of its prompts."""
    paths = {path for _, path in asked if path}
    shown = {
        path: {
            "multi_modal_data": {"image": Image.open(path).convert("RGB")},
            "multi_modal_uuids": {"image": [path]},
        }
        for path in paths
    }
    return [{"prompt": text, **shown.get(path, {})} for text, path in asked]


def main(job_file: str, result_file: str) -> None:
    job = json.loads(Path(job_file).read_bytes())
    engine = LLM(
        job["folder"],
        dtype=job["dtype"],
        enable_prefix_caching=True,
        enforce_eager=True,  # Compiling could take all the time that is left.
        gpu_memory_utilization=0.8,
        max_model_len=4096,
        limit_mm_per_prompt={"image": 1, "video": 0},
    )
    sampling = SamplingParams(temperature=0, max_tokens=job["max_tokens"])
    for turns in job["runs"]:
        started = time.perf_counter()
        texts = [
            reply.outputs[0].text.strip()
            for asked in turns
            for reply in engine.generate(with_images(asked), sampling, use_tqdm=False)
        ]
        with Path(result_file).open("a") as results:
            seconds = time.perf_counter() - started
            print(json.dumps({"seconds": seconds, "texts": texts}), file=results)


if __name__ == "__main__":
    main(*sys.argv[1:])
