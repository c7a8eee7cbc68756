"""lmms-eval's `huggingface` model. Only its answering is timed, not its tasks or its scoring."""

from types import SimpleNamespace
from typing import Any

import torch
import transformers
from lmms_eval.models.chat import huggingface
from PIL import Image

from contenders.worker import Answer, Asked, Setup, serve


class ForStills:
    """lmms-eval passes videos and audio to every processor, and has no switch for tiling."""

    def __init__(self, processor: Any, tiling: bool) -> None:
        self._processor, self._tiling = processor, tiling

    def __getattr__(self, name: str) -> Any:
        return getattr(self._processor, name)

    def __call__(self, *, videos: Any, audios: Any, **inputs: Any) -> Any:
        return self._processor(**inputs, do_image_splitting=self._tiling)


def messages(question: tuple[str, str]) -> list[dict[str, Any]]:
    image = {"type": "image", "url": Image.open(question[0]).convert("RGB")}
    return [{"role": "user", "content": [image, {"type": "text", "text": question[1]}]}]


def like_flout(model: Any, dtype: str, tiling: bool) -> None:
    folder = model.processor.tokenizer.name_or_path
    model.model.to(getattr(torch, dtype))
    model.processor.image_processor = transformers.AutoImageProcessor.from_pretrained(
        folder, backend="pil"
    )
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
