"""lmms-eval's `huggingface` model. Only its answering is timed, not its tasks or its scoring."""

from types import SimpleNamespace
from typing import Any

import torch
import transformers
from lmms_eval.models.chat import huggingface
from PIL import Image

import plain
from contenders.worker import Answer, Asked, Setup, serve


class ForStills:
    """lmms-eval passes videos and audio to every processor, and has no switch for tiling."""

    def __init__(self, processor: Any, tiling: bool) -> None:
        self._processor, self._tiling = processor, tiling

    def __getattr__(self, name: str) -> Any:
        return getattr(self._processor, name)

    def __call__(self, *, images: Any, videos: Any, audios: Any, **inputs: Any) -> Any:
        options = plain.image_options(self._processor, self._tiling)
        return self._processor(images=images or None, **inputs, **options)


def messages(question: tuple[str, ...]) -> list[dict[str, Any]]:
    path, *turns = question
    images = [{"type": "image", "url": Image.open(path).convert("RGB")}] if path else []
    return plain.messages(turns, *images)


def like_flout(model: Any, dtype: str, tiling: bool) -> None:
    folder = model.processor.tokenizer.name_or_path
    model.model.to(getattr(torch, dtype))
    plain.resize_as_flout(model.processor, folder)
    model.processor = ForStills(model.processor, tiling)


def load(setup: Setup) -> Answer:
    # It would pick a class that cannot generate, and it always loads in bfloat16.
    huggingface.AutoModel = transformers.AutoModelForImageTextToText
    model = huggingface.Huggingface(setup.folder, device=setup.device, device_map=setup.device)
    like_flout(model, setup.dtype, setup.tiling)
    options = {"max_new_tokens": setup.max_tokens, "temperature": 0}

    def answer(asked: Asked) -> list[str]:
        model.task_dict = {"task": {"split": asked}}
        requests = [
            SimpleNamespace(args=("", messages, options, number, "task", "split"))
            for number in range(len(asked))
        ]
        return [reply.text.strip() for reply in model.generate_until(requests)]

    return answer


if __name__ == "__main__":
    serve(load)
