"""The yardstick: transformers as its model cards use it, one `generate` call per question."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import torch
import transformers
from PIL.Image import Image


def load(folder: str, dtype: str = "float32", device: str = "cpu") -> tuple[Any, Any]:
    is_blip = transformers.AutoConfig.from_pretrained(folder).model_type == "blip"
    loader = (
        transformers.BlipForQuestionAnswering
        if is_blip
        else transformers.AutoModelForImageTextToText
    )
    model = loader.from_pretrained(folder, dtype=getattr(torch, dtype)).to(device).eval()
    processor = transformers.AutoProcessor.from_pretrained(folder)
    resize_as_flout(processor, folder)
    return model, processor


def resize_as_flout(processor: Any, folder: str) -> None:
    processor.image_processor = transformers.AutoImageProcessor.from_pretrained(
        folder, backend="torchvision" if needs_torchvision(processor) else "pil"
    )


def needs_torchvision(processor: Any) -> bool:
    return hasattr(processor, "video_processor") or type(processor).__name__ == "FuyuProcessor"


def messages(turns: Sequence[str], *images: dict[str, Any]) -> list[dict[str, Any]]:
    """The user's and the model's by turns, with the images before the first."""
    contents: list[list[Any]] = [[{"type": "text", "text": one}] for one in turns]
    contents[0][:0] = images
    roles = cycle(("user", "assistant"))
    return [{"role": next(roles), "content": one} for one in contents]


def conversation(processor: Any, *turns: str, has_image: bool = True) -> str:
    written = messages(turns, *[{"type": "image"}] * has_image)
    return str(processor.apply_chat_template(written, add_generation_prompt=True))


def image_options(processor: Any, tiling: bool) -> dict[str, bool]:
    """As in flout, `tiling` leaves it to the processor."""
    switches = () if tiling else ("do_image_splitting", "crop_to_patches")
    return {one: False for one in switches if hasattr(processor.image_processor, one)}


@torch.inference_mode()
def generate(
    model: Any, processor: Any, image: Image, prompt: str, max_tokens: int, tiling: bool = True
) -> str:
    if model.config.model_type == "blip":
        inputs, start = processor(images=image, text=prompt, return_tensors="pt"), 0
    else:
        text = conversation(processor, prompt)
        options = image_options(processor, tiling)
        inputs = processor(text=text, images=[image], return_tensors="pt", **options)
        start = inputs["input_ids"].shape[1]
    output = model.generate(
        **inputs.to(model.device, dtype=model.dtype), max_new_tokens=max_tokens, do_sample=False
    )
    return str(processor.decode(output[0, start:], skip_special_tokens=True)).strip()


@torch.inference_mode()
def reply(model: Any, processor: Any, request: Any, tiling: bool = True) -> str:
    """To one of flout's requests, which may have a system prompt, and several turns and images."""
    if model.config.model_type == "blip":
        [(_, (image, prompt))] = request.turns
        text = f"{request.system}\n\n{prompt}".strip()
        return generate(model, processor, image.open(), text, request.max_tokens)
    turns = [("system", [request.system])] * bool(request.system) + list(request.turns)
    written = [
        {
            "role": role,
            "content": [
                {"type": "text", "text": one} if isinstance(one, str) else {"type": "image"}
                for one in parts
            ],
        }
        for role, parts in turns
    ]
    text = processor.apply_chat_template(written, add_generation_prompt=True)
    shown, start_token = [one.open() for one in request.images], processor.tokenizer.bos_token
    inputs = processor(
        text=[text],
        **({"images": [shown] if shown[1:] else shown} if shown else {}),
        **image_options(processor, tiling),
        add_special_tokens=not (start_token and text.startswith(start_token)),
        return_tensors="pt",
    ).to(model.device, dtype=model.dtype)
    output = model.generate(
        **inputs,
        max_new_tokens=request.max_tokens,
        do_sample=False,
        return_dict_in_generate=True,
        output_scores=True,
    )
    new = output.sequences[0, -len(output.scores) :]
    return str(processor.tokenizer.decode(new, skip_special_tokens=True)).strip()
