"""The general path for chat models: one `generate` call per wording."""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Any

from PIL.Image import Image

from flout.config.models import TILING_SWITCHES
from flout.data.images import ImageRef
from flout.errors import ModelError
from flout.models.backends.local.decoding import Wording, note_likeliest


class GeneralChat:
    def __init__(
        self,
        model: Any,
        processor: Any,
        tiling: bool,
        template_kwargs: Mapping[str, Any] | None = None,
    ) -> None:
        if not getattr(processor, "chat_template", None):
            raise ModelError(f"{model.name_or_path} has no chat template, and is not BLIP-VQA.")
        self.model, self.processor = model, processor
        self._template_kwargs = dict(template_kwargs or {})
        self.tiling = {
            option: tiling
            for option in TILING_SWITCHES
            if hasattr(processor.image_processor, option)
        }
        stop = model.generation_config.eos_token_id
        self.stop_tokens = set(stop if isinstance(stop, list) else [stop])
        special = [
            t.content for t in processor.tokenizer.added_tokens_decoder.values() if t.special
        ]
        self._special = re.compile("|".join(map(re.escape, special)) or "(?!)")

    def prepare(self, image: ImageRef | None) -> Image | None:
        return image.open() if image else None

    def decode(self, wordings: Sequence[Wording]) -> Iterator[int]:
        for position, wording in enumerate(wordings):
            image = wording.prepared
            inputs = self.inputs(self.render(wording.prompt, image is not None), image)
            output = self.model.generate(
                **inputs,
                max_new_tokens=wording.max_tokens,
                do_sample=False,
                num_beams=1,
                repetition_penalty=1.0,
                return_dict_in_generate=True,
                output_logits=True,
            )
            note_likeliest(output.logits[0], [wording])
            start = 0 if self.model.config.is_encoder_decoder else inputs["input_ids"].shape[1]
            for token in output.sequences[0, start:].tolist():
                if not wording.extend(token, self.stop_tokens):
                    break
            yield position

    def as_text(self, text: str) -> str:
        """A question that mentions `<image>` or `<end_of_utterance>` must stay mere text."""
        return self._special.sub(lambda found: f"{found[0][0]} {found[0][1:]}", text)

    def render(self, prompt: str, with_image: bool) -> str:
        text = self.as_text(prompt)
        content = [*([{"type": "image"}] if with_image else []), {"type": "text", "text": text}]
        return str(
            self.processor.apply_chat_template(
                [{"role": "user", "content": content}],
                add_generation_prompt=True,
                tokenize=False,
                **self._template_kwargs,
            )
        )

    def inputs(self, text: str, image: Image | None) -> Any:
        return self.on_device(self.processed(text, image))

    def on_device(self, inputs: Any) -> Any:
        return copy(inputs).to(self.model.device, dtype=self.model.dtype)

    def processed(self, text: str, image: Image | None) -> Any:
        start_token = self.processor.tokenizer.bos_token
        return self.processor(
            text=[text],
            **({} if image is None else {"images": [image], **self.tiling}),
            # A template that writes the start token must not get a second one.
            add_special_tokens=not (start_token and text.startswith(start_token)),
            return_tensors="pt",
        )
