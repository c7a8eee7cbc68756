"""One `generate` call per batch of questions, padded on the left."""

import torch
from PIL import Image

import plain
from contenders.worker import Answer, Asked, Setup, serve

BATCH = {"cpu": 16, "cuda": 64}


def load(setup: Setup) -> Answer:
    model, processor = plain.load(setup.folder, setup.dtype, setup.device)
    processor.tokenizer.padding_side = "left"
    size, options = BATCH[setup.device], plain.image_options(processor, setup.tiling)

    @torch.inference_mode()
    def generate(asked: Asked) -> list[str]:
        inputs = processor(
            text=[plain.conversation(processor, *one[1:], has_image=bool(one[0])) for one in asked],
            images=[[Image.open(path).convert("RGB")] for path, *_ in asked if path] or None,
            padding=True,
            return_tensors="pt",
            **options,
        ).to(model.device, dtype=model.dtype)
        output = model.generate(**inputs, max_new_tokens=setup.max_tokens, do_sample=False)
        replies = output[:, inputs["input_ids"].shape[1] :]
        return [text.strip() for text in processor.batch_decode(replies, skip_special_tokens=True)]

    def answer(asked: Asked) -> list[str]:
        """Not every processor takes rows with and without an image in one batch."""
        texts = {}
        for has_image in (True, False):
            some = [tuple(one) for one in asked if bool(one[0]) == has_image]
            for part in (some[start:][:size] for start in range(0, len(some), size)):
                texts |= zip(part, generate(part), strict=True)
        return [texts[tuple(one)] for one in asked]

    return answer


if __name__ == "__main__":
    serve(load)
