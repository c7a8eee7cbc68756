"""The yardstick: transformers as its model cards use it, one `generate` call per question."""

from typing import Any

import torch
from PIL.Image import Image


@torch.inference_mode()
def generate(
    model: Any, processor: Any, image: Image, prompt: str, max_tokens: int, tiling: bool = False
) -> str:
    if model.config.model_type == "blip":
        inputs, start = processor(images=image, text=prompt, return_tensors="pt"), 0
    else:
        content = [{"type": "image"}, {"type": "text", "text": prompt}]
        text = processor.apply_chat_template(
            [{"role": "user", "content": content}], add_generation_prompt=True
        )
        options = {"do_image_splitting": tiling} if model.config.model_type == "idefics3" else {}
        inputs = processor(text=text, images=[image], return_tensors="pt", **options)
        start = inputs["input_ids"].shape[1]
    output = model.generate(
        **inputs.to(model.device, dtype=model.dtype), max_new_tokens=max_tokens, do_sample=False
    )
    return str(processor.decode(output[0, start:], skip_special_tokens=True)).strip()
