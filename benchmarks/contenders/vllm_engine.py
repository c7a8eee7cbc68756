"""vLLM in its own process, with prefix caching on and every question handed over at once."""

from typing import Any

from PIL import Image
from transformers import AutoProcessor
from vllm import LLM, SamplingParams

import plain
from contenders.worker import Asked, Setup, serve


class Vllm:
    def __init__(self, setup: Setup) -> None:
        self._processor = AutoProcessor.from_pretrained(setup.folder)
        self._sampling = SamplingParams(temperature=0, max_tokens=setup.max_tokens)
        self._engine = LLM(
            setup.folder,
            dtype=setup.dtype,
            enable_prefix_caching=True,
            gpu_memory_utilization=0.3,  # The other contenders are on the same GPU.
            mm_processor_kwargs={"do_image_splitting": setup.tiling},
        )

    def __call__(self, asked: Asked) -> list[str]:
        images = {path: Image.open(path).convert("RGB") for path, *_ in asked if path}
        prompts = [
            {
                "prompt": plain.conversation(self._processor, *turns, has_image=bool(path)),
                "multi_modal_data": {"image": images[path]} if path else {},
            }
            for path, *turns in asked
        ]
        replies = self._engine.generate(prompts, self._sampling, use_tqdm=False)
        return [reply.outputs[0].text.strip() for reply in replies]

    def forget(self) -> dict[str, Any]:
        self._engine.reset_prefix_cache()
        self._engine.reset_mm_cache()
        self._engine.reset_encoder_cache()
        return {}


if __name__ == "__main__":
    serve(Vllm, after=Vllm.forget)
