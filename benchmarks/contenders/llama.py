"""llama.cpp's server with its prompt cache on, in the order of requests that suits that cache."""

from contextlib import ExitStack
from typing import Any

import requests
import transformers
from PIL import Image

import llama_server
import plain
import workload
from contenders.worker import Asked, Setup, serve
from memory import peak_mb

SPARE_TOKENS = 8
"""It puts a few line breaks of its own around an image. A tile is 64 tokens."""


class Llama:
    def __init__(self, setup: Setup, stack: ExitStack) -> None:
        # Each slot keeps its prefix. The second cache, in RAM, would outlast a turn.
        options = ["--parallel", str(llama_server.CONCURRENCY), "--kv-unified", "--cache-ram", "0"]
        self._setup, self._server = (
            setup,
            stack.enter_context(llama_server.running(setup, *options)),
        )
        self._processor = transformers.AutoProcessor.from_pretrained(setup.folder)
        self._firsts: dict[Any, Any] = {}

    def __call__(self, asked: Asked) -> list[str]:
        sent = workload.requests(asked, self._setup.max_tokens)
        replies = dict(self._server.backend.replies(sent))
        self._firsts |= {
            one.image: (one, reply) for one, reply in replies.items() if one.is_single and one.image
        }
        return [replies[one].text.strip() for one in sent]

    def after(self) -> dict[str, Any]:
        self._check_tiles()
        for slot in range(llama_server.CONCURRENCY):
            other = {"prompt": "Nothing.", "n_predict": 1, "id_slot": slot, "cache_prompt": False}
            requests.post(
                f"{self._server.address}/completion", json=other, timeout=600
            ).raise_for_status()
        return {"peak_mb": peak_mb(self._server.process)}

    def _check_tiles(self) -> None:
        while self._firsts:
            _, (request, reply) = self._firsts.popitem()
            ours = self._processor(
                text=plain.conversation(self._processor, request.prompt),
                images=[Image.open(request.image.path).convert("RGB")],
                do_image_splitting=self._setup.tiling,
            )["input_ids"][0]
            if abs((theirs := reply.usage["input_tokens"]) - len(ours)) > SPARE_TOKENS:
                raise SystemExit(
                    f"Unequal work: {theirs} prompt tokens, where flout has {len(ours)}."
                )


if __name__ == "__main__":
    with ExitStack() as stack:
        serve(lambda setup: Llama(setup, stack), after=Llama.after)
