"""How a conversation is handed to a chat template, and which conversations a template can hold.

A template may refuse a system prompt, a second turn or a second image, or drop it without a word.
So it is tried on each. Nothing here imports transformers, which takes seconds.
"""

import re
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from flout.data.images import ImageRef
from flout.errors import ModelError
from flout.models.conversation import Request, Takes, Turn
from flout.storage.fingerprints import read_json

Messages = list[dict[str, Any]]
Apply = Callable[[Messages], str]

IN_A_MODEL = ("chat_template.json", "chat_template.jinja", "processor_config.json")
IN_AN_ADAPTER = ("chat_template.jinja", "chat_template.json", "tokenizer_config.json")
"""Where a template is looked for: as transformers does, and as `processors.adapt` does."""

ANY_IMAGE = ImageRef("", "")
_SYSTEM, _FIRST, _REPLY, _SECOND = "Ocelot", "Quokka", "Aardvark", "Narwhal"
_FOR_TRAINERS = re.compile(r"\{%-?\s*(?:end)?generation\s*-?%\}")
"""transformers' own tag, which writes nothing."""


def messages(request: Request, as_text: Callable[[str], str] = str) -> Messages:
    system = [("system", (request.system,))] if request.system else []
    return [
        {
            "role": role,
            "content": [
                {"type": "text", "text": as_text(one)}
                if isinstance(one, str)
                else {"type": "image"}
                for one in parts
            ],
        }
        for role, parts in (*system, *request.turns)
    ]


def fitted(request: Request, takes: Takes) -> Request:
    """`ask` has seen to this, unless the loaded model takes less than its files showed."""
    if found := request.fitted_to(takes):
        return found
    what = "second turn" if len(request.turns) > 1 and not takes.turns else "second image"
    raise ModelError(f"The model has no place for a {what}.")


def with_images_first(request: Request) -> Request:
    """For a template that keeps no image at its place: there the text names it instead."""

    def rearranged(turn: Turn) -> Turn:
        text, count = "", 0
        for one in turn.parts:
            count += not isinstance(one, str)
            space = " " * text[-1:].isalnum()
            text += one if isinstance(one, str) else f"{space}image {count}"
        are_first = turn.parts[:count] == turn.images
        return Turn(turn.role, (*turn.images, turn.text if are_first else text))

    return replace(request, turns=tuple(map(rearranged, request.turns)))


def takes(apply: Apply) -> Takes:
    firsts = [_about(count) for count in range(4)]
    texts = {_written(apply, one) for one in firsts}
    images = None not in texts and len(texts) == len(firsts)
    asked = firsts if images else firsts[:2]
    followed = [one.followed_by(_REPLY, _SECOND) for one in asked]
    # Some templates show only the last turn's images.
    texts = {_written(apply, one) for one in followed}
    turns = None not in texts and len(texts) == len(followed)
    asked = [*asked, *followed] if turns else asked
    system = all(_written(apply, replace(one, system=_SYSTEM)) for one in asked)
    return Takes(system, turns, images)


def takes_an_image(apply: Apply) -> bool:
    return _written(apply, _about(1)) is not None


def keeps_places(apply: Apply) -> bool:
    """Whether an image stays where it stands in the text. LLaVA's moves all to the front."""
    early, late = (
        _written(apply, Request((Turn("user", (ANY_IMAGE, _FIRST, *rest)),), None))
        for rest in ((ANY_IMAGE, _SECOND), (_SECOND, ANY_IMAGE))
    )
    return None not in (early, late) and early != late


def _about(images: int) -> Request:
    return Request((Turn.user(_FIRST, *[ANY_IMAGE] * images),), None)


def _written(apply: Apply, request: Request) -> str | None:
    """None unless the template writes all of its texts, with the turns in order."""
    try:
        text = apply(messages(request))
    except (TemplateError, TypeError, ValueError, LookupError):
        return None
    said = [one for turn in request.turns for one in turn.parts if isinstance(one, str)]
    is_whole = request.system in text and re.search(".*".join(said), text, re.DOTALL)
    # One that expects a string writes a list of parts as Python would.
    return text if is_whole and "'type': 'text'" not in text else None


def template_in(folder: Path, files: Sequence[str], options: Mapping[str, Any]) -> Apply:
    """The chat template in the first of these files that has one, without its processor."""

    def refuse(reason: str) -> NoReturn:
        raise TemplateError(reason)

    source = _FOR_TRAINERS.sub("", next(filter(None, (_source(folder / one) for one in files)), ""))
    compiled = cache(
        ImmutableSandboxedEnvironment(extensions=["jinja2.ext.loopcontrols"]).from_string
    )
    given: dict[str, Any] = {f"{one}_token": f"<{one}>" for one in ("bos", "eos", "pad", "image")}
    given |= {"raise_exception": refuse, "strftime_now": time.strftime}
    given |= {"add_generation_prompt": True, **options}
    return lambda messages: compiled(source).render(given, messages=messages)


def _source(path: Path) -> str | None:
    if path.suffix == ".jinja":
        return path.read_text(encoding="utf-8") if path.exists() else None
    found = (read_json(path) or {}).get("chat_template")
    return found if isinstance(found, str) else None
