"""The plain loop for chat models: one `generate` call per wording."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from PIL.Image import Image
from transformers import StoppingCriteriaList

from flout.config.models import TILING_SWITCHES, LocalModel
from flout.errors import ModelError
from flout.models.backends.local import calls, processors
from flout.models.backends.local.decoding import Asked, Wording, chosen
from flout.models.backends.local.devices import for_inputs
from flout.models.backends.local.features import Start, moved, processed
from flout.models.backends.local.replying import Replying
from flout.models.backends.local.template import Template
from flout.models.conversation import Request


class GeneralChat:
    def __init__(self, model: Any, processor: Any, config: LocalModel, is_tiled: bool) -> None:
        if not getattr(processor, "chat_template", None):
            raise ModelError(
                f"{model.name_or_path} has no chat template, and is not BLIP-VQA. Put one into a "
                "copy of its folder, as chat_template.jinja."
            )
        if "diffusion" in model.config.model_type:
            raise ModelError(
                f"{model.name_or_path} draws its whole reply at random, and flout decodes "
                "greedily. Serve it, and ask it as an `openai-compatible` model."
            )
        self.model, self.processor = model, processor
        self.device, self.dtype = for_inputs(model), model.dtype
        self.template = Template(processor, config.chat_template_kwargs)
        self.render = self.template.render
        self.image_options = processors.image_options(processor, config, is_tiled)
        for name in self.image_options.keys() & TILING_SWITCHES:
            # Idefics2's processor counts an image's tokens by this, whatever the call says.
            setattr(processor.image_processor, name, is_tiled)
        self.replying = Replying(model.generation_config, self.template, config.thinking_tokens)
        model.generation_config = self.replying.for_generate
        # So that a fault in the settings stops the job, and is not blamed on every image in turn.
        try:
            self._with_any_text([processors.ordinary_image()])
        except ValueError as error:
            raise ModelError(f"The processor of {config.id} takes no image: {error}") from error

    def asked(self, request: Request) -> Asked:
        return Asked(request, Start.of(request.images), self.template.written(request))

    def prepare(self, start: Start) -> list[Image]:
        if start.images:
            processed(start.images, self._with_any_text)
        return [one.open() for one in start.images]

    def decode(self, wordings: Sequence[Wording]) -> Iterator[int]:
        for position, wording in enumerate(wordings):
            self._generate(wording)
            yield position

    def _generate(self, wording: Wording) -> None:
        goes_on = True

        def choose(_: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
            nonlocal goes_on
            [token] = chosen(logits, [wording], self.dtype, self.replying.suppressed)
            goes_on = goes_on and self.replying.extend(wording, token)
            return logits

        def is_done(tokens: torch.Tensor, _: torch.Tensor) -> torch.Tensor:
            return torch.tensor([not goes_on], device=tokens.device)

        self.replying.begin(wording)
        calls.generate(
            self.model,
            self.inputs(wording.prompt, wording.prepared),
            choose,
            max_new_tokens=self.replying.most_tokens(wording),
            stopping_criteria=StoppingCriteriaList([is_done]),
        )

    def text(self, wording: Wording) -> str:
        return self.replying.text(wording)

    def inputs(self, text: str, images: Sequence[Image]) -> Any:
        return self.on_device(self.processed(text, images))

    def on_device(self, inputs: Any) -> Any:
        return {name: moved(one, self.device, self.dtype) for name, one in inputs.items()}

    def processed(self, text: str, images: Sequence[Image]) -> Any:
        start_token = self.processor.tokenizer.bos_token
        shown = {"images": processors.of_one_text(images), "images_kwargs": self.image_options}
        return self.processor(
            text=[text],
            **(shown if images else {}),
            # A template that writes the start token must not get a second one.
            add_special_tokens=not (start_token and text.startswith(start_token)),
            return_tensors="pt",
        )

    def _with_any_text(self, images: Sequence[Image]) -> Any:
        return self.processed(self.render("Which?", len(images)), images)
