"""The plain loop for conversations: one `generate` call each, with none of flout's decoding."""

from pathlib import Path
from typing import Any

import torch
import transformers as hf

from flout.models import log_probs
from flout.models.types import Reply, Request
from gpu_parts.questions import Replies


def written(processor: Any, request: Request) -> str:
    messages = [
        {
            "role": role,
            "content": [
                {"type": "text", "text": one} if isinstance(one, str) else {"type": "image"}
                for one in parts
            ],
        }
        for role, parts in request.turns
    ]
    return str(processor.apply_chat_template(messages, add_generation_prompt=True))


class Loop:
    def __init__(self, folder: Path, dtype: str, device: torch.device) -> None:
        self._processor = hf.AutoProcessor.from_pretrained(folder)
        self._model = hf.AutoModelForImageTextToText.from_pretrained(
            folder, dtype=getattr(torch, dtype), device_map=str(device)
        ).eval()

    def __call__(self, requests: list[Request]) -> Replies:
        return {one: self._reply(one) for one in requests}

    @torch.inference_mode()
    def _reply(self, request: Request) -> Reply:
        """Its `usage` has the `lead`: the least by which a token of it beat the next best."""
        inputs = self._processor(
            text=[written(self._processor, request)],
            images=[one.open() for one in request.images] or None,
            return_tensors="pt",
        ).to(self._model.device, dtype=self._model.dtype)
        output = self._model.generate(
            **inputs,
            max_new_tokens=request.max_tokens,
            do_sample=False,
            output_logits=True,
            return_dict_in_generate=True,
        )
        best = torch.cat(output.logits).float().log_softmax(-1).topk(log_probs.TOP)
        tokens, decode = output.sequences[0, inputs["input_ids"].shape[1] :], self._processor.decode
        spelled = [decode([one]) for one in best.indices[0].tolist()]
        return Reply.of(
            decode(tokens, skip_special_tokens=True).strip(),
            cut_off=True,
            usage={"lead": float((best.values[:, 0] - best.values[:, 1]).min())},
            log_probs=log_probs.of_answers(zip(spelled, best.values[0].tolist(), strict=True)),
        )
