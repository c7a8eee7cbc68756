"""The loss on an answer's tokens, over images that are encoded only once."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch.nn.functional import cross_entropy

from flout.models.backends.local import calls, head
from flout.models.backends.local.split_chat import SplitChat
from flout.models.conversation import Request


class Encoded(NamedTuple):
    call: calls.Call
    """For the prompt and the answer."""
    targets: list[int]
    """The answer and its end. They are predicted from the call's last tokens."""


def targets_of(split: SplitChat, request: Request, answer: str) -> list[int]:
    """The answer's tokens, with the one that ends a turn."""
    template, stops = split.chat.template, split.chat.replying.stop_tokens
    text = template.written(request)
    whole = split.written(text + " " * (not text[-1].isspace()) + template.as_text(answer))
    ends = (template.end_of_turn, template.processor.tokenizer.eos_token_id, min(stops))
    return [*whole[len(split.written(text)) :], next(one for one in ends if one in stops)]


@torch.no_grad()
def encode(split: SplitChat, request: Request, answer: str) -> Encoded:
    targets = targets_of(split, request, answer)
    call = split.call(split.library.seen(request.images), split.chat.template.written(request))
    return Encoded(call.followed_by([targets[:-1]]) if targets[1:] else call, targets)


def summed_loss(batch: Sequence[Encoded]) -> torch.Tensor:
    """Padding comes last, where no real token can attend to it."""
    call = calls.reading_together([one.call for one in batch])
    call = call.with_options(attention_mask=torch.ones_like(call.tokens), use_cache=False)
    predicting = [
        (row, place)
        for row, one in enumerate(batch)
        for place in range(one.call.length - len(one.targets), one.call.length)
    ]
    with head.only_at(predicting):
        logits = call.with_options(logits_to_keep=0).run(0).logits[0].float()
    targets = torch.tensor([token for one in batch for token in one.targets], device=logits.device)
    return cross_entropy(logits, targets, reduction="sum")
