"""A few conversations on which a decoder has to agree with the plain loop.

They are asked in float32, whatever the weights are stored in. In 16 bits, rounding could hide a
token that has a wrong position.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch.overrides import TorchFunctionMode
from torch.utils import _pytree as pytree

from flout.config.models import TILING_SWITCHES
from flout.data.images import ImageRef
from flout.models.backends.local.chat import GeneralChat
from flout.models.backends.local.decoding import Decoder, FastDecoder, Wording
from flout.models.backends.local.encoding import Handler
from flout.models.backends.local.features import Flat
from flout.models.backends.local.replying import Replying
from flout.models.conversation import Request, Turn
from flout.storage.hashing import file_digest

_HALVES = (torch.bfloat16, torch.float16)


def requests(folder: Path) -> list[Request]:
    """Prompts that are equally long and others that are not, some of which begin alike."""
    wide, tall = (_image(folder, *size) for size in ((128, 96), (96, 192)))
    first = Request.single("Is the thing on the left of this picture red, or is it green?", wide, 2)
    return [
        Request.single("What is it?", wide, 3),
        Request.single("What is in?", wide, 2),
        first,
        first.followed_by("Red.", "Are you sure?"),
        replace(Request.single("Why?", wide, 2), system="Be brief."),
        Request((Turn.user("What differs?", tall, wide),), 3),
        Request.single("Who are you?", None, 2),
    ]


def with_one_image(request: Request) -> Request:
    return Request.single("What differs?", request.images[0], request.max_tokens)


def _image(folder: Path, width: int, height: int) -> ImageRef:
    patches = np.random.default_rng(width).integers(256, size=(4, 4, 3), dtype=np.uint8)
    Image.fromarray(patches).resize((width, height)).save(path := folder / f"{width}.png")
    return ImageRef(str(path), file_digest(path))


class _ToTheLimit(Replying):
    """A probe's reply has just so many tokens, so that its later steps are compared too."""

    def __init__(self) -> None:
        self.suppressed = []

    def most_tokens(self, wording: Wording) -> int:
        return wording.max_tokens

    def begin(self, wording: Wording) -> None:
        wording.is_at_answer = False

    def extend(self, wording: Wording, token: int) -> bool:
        return wording.extend(token, ())


def chats_for(chat: GeneralChat) -> list[GeneralChat]:
    """The same model without the cost of tiles, and as it is, in case that it needs them."""
    own, untiled = copy(chat), copy(chat)
    own.replying = untiled.replying = _ToTheLimit()
    untiled.image_options = {
        name: False if name in TILING_SWITCHES else one for name, one in chat.image_options.items()
    }
    return [untiled, own][: 1 + (untiled.image_options != own.image_options)]


def answered(decoder: Decoder, asked: Sequence[Request]) -> list[Wording]:
    """As the engine would ask them: those without an image apart."""
    all_asked = list(map(decoder.asked, asked))
    starts = list(dict.fromkeys(one.start for one in all_asked))
    if isinstance(decoder, FastDecoder):
        # The first start comes twice, so that two of one shape are read together.
        prepared = decoder.prepare_together(list(map(decoder.read, [starts[0], *starts])))[1:]
    else:
        prepared = list(map(decoder.prepare, starts))
    wordings = [
        Wording(prepared[starts.index(start)], prompt, request.max_tokens or 1, logits=[])
        for request, start, prompt in all_asked
    ]
    for has_images in (True, False):
        some = zip(asked, wordings, strict=True)
        list(decoder.decode([one for request, one in some if bool(request.images) == has_images]))
    return wordings


def distance(found: Wording, expected: Wording) -> float:
    """Between their logits, as a share of the spread. After a tie they may go on differently."""
    largest = 0.0
    for step, (ours, theirs) in enumerate(
        zip(found.logits or (), expected.logits or (), strict=True)
    ):
        # Some models rule tokens out by the lowest number that there is.
        is_open = theirs > -1e4
        ours, theirs = ours.to(theirs.device)[is_open], theirs[is_open]
        gap = (ours - theirs).norm() / (theirs - theirs.mean()).norm().clamp(min=1e-12)
        largest = max(largest, gap.nan_to_num(torch.inf).item())
        if found.tokens[step] != expected.tokens[step]:
            break
    return largest


def remembering() -> Handler:
    """For the image encoder: a call with just the arguments of an earlier one is not made again."""
    known: list[tuple[list[Any], Flat]] = []

    def is_same(one: Any, other: Any) -> bool:
        if torch.is_tensor(one) and torch.is_tensor(other):
            return torch.equal(one, other)
        with suppress(ValueError, RuntimeError):
            return type(one) is type(other) and bool(one == other)
        return False

    def encode(call: Callable[[], Any], arguments: Any) -> Any:
        leaves = pytree.tree_leaves(arguments)
        for earlier, result in known:
            if len(earlier) == len(leaves) and all(map(is_same, earlier, leaves)):
                return result.value()
        known.append((leaves, Flat.of(result := call())))
        return result

    return encode


class InFloat32(TorchFunctionMode):
    """Each weight is widened while it is used, so the model needs no more memory than before."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        def widened(value: Any) -> Any:
            if torch.is_tensor(value):
                return value.float() if value.dtype in _HALVES else value
            return torch.float32 if isinstance(value, torch.dtype) and value in _HALVES else value

        if getattr(func, "__name__", "") not in ("__get__", "is_floating_point", "numel", "size"):
            args, kwargs = pytree.tree_map(widened, (args, kwargs))
        return func(*args, **(kwargs or {}))


@contextmanager
def noting_writes() -> Iterator[set[str]]:
    """The attributes that any layer sets on itself. Two threads could not share such a layer."""
    names: set[str] = set()
    write = torch.nn.Module.__setattr__

    def noted(module: Any, name: str, value: Any) -> None:
        names.add(name)
        write(module, name, value)

    torch.nn.Module.__setattr__ = noted  # type: ignore[method-assign,assignment]
    try:
        yield names
    finally:
        torch.nn.Module.__setattr__ = write  # type: ignore[method-assign]
