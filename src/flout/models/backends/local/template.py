"""A chat template: how it puts a conversation, and what it shows of the reply that is to follow."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from jinja2 import TemplateError

from flout.formats import thinking
from flout.models.backends.local import layouts
from flout.models.conversation import Request, Takes, Turn

_SAMPLE_REPLY = "Aardvark"


class Template:
    def __init__(self, processor: Any, options: Mapping[str, Any]) -> None:
        self.processor, self._options = processor, dict(options)
        added = processor.tokenizer.added_tokens_decoder.values()
        self._special = [token.content for token in added if token.special]
        self._any_special = re.compile("|".join(map(re.escape, self._special)) or "(?!)")

    def as_text(self, text: str) -> str:
        """A question that mentions `<image>` or `<end_of_utterance>` must stay mere text."""
        return self._any_special.sub(lambda found: f"{found[0][0]} {found[0][1:]}", text)

    def render(self, prompt: str, images: int, **options: Any) -> str:
        """One turn, with so many images before its text."""
        return self._applied([self._question(prompt, images)], True, options)

    def written(self, request: Request) -> str:
        if not request.is_single:
            request = layouts.fitted(request, self._takes)
            if not self._keeps_places:
                request = layouts.with_images_first(request)
        return self._for_a_reply(layouts.messages(request, self.as_text))

    @cached_property
    def _takes(self) -> Takes:
        return layouts.takes(self._for_a_reply)

    @cached_property
    def _keeps_places(self) -> bool:
        return layouts.keeps_places(self._for_a_reply)

    @cached_property
    def end_of_turn(self) -> int | None:
        """The token with which it closes a reply, if it has one of its own for that."""
        reply = {"role": "assistant", "content": [{"type": "text", "text": _SAMPLE_REPLY}]}
        tokenizer = self.processor.tokenizer
        with suppress(TemplateError, TypeError):
            whole = self._applied([self._question("Which?", 1), reply], False, {})
            after = whole.partition(_SAMPLE_REPLY)[2].strip()
            for token, added in tokenizer.added_tokens_decoder.items():
                if added.special and after.startswith(added.content):
                    return int(token)
        return None

    @cached_property
    def image_mark(self) -> str | None:
        """The last of the tokens with which it stands for an image."""
        added = (one.content for one in self.processor.tokenizer.added_tokens_decoder.values())
        shown, blind = self.render("Which?", 1), self.render("Which?", 0)
        candidates = filter(None, (*added, getattr(self.processor, "image_token", None)))
        marks = [one for one in map(str, candidates) if shown.count(one) > blind.count(one)]
        return max(marks, key=lambda one: (shown.rfind(one) + len(one), len(one)), default=None)

    @cached_property
    def opens_thinking(self) -> bool:
        """Whether the prompt itself ends in the opening tag, so that a reply starts as thinking."""
        return thinking.ends_in_opening(self.render("Which?", 1))

    @property
    def hides_thinking(self) -> bool:
        """Whether a reply may hold thinking that has no opening tag once it is decoded."""
        prompt = self.render("Which?", 1)
        is_off = thinking.ends_in_closing(prompt) or (
            "enable_thinking" in str(self.processor.chat_template)
            and prompt == self.render("Which?", 1, enable_thinking=False)
        )
        return self.opens_thinking or (not is_off and any(map(thinking.is_tag, self._special)))

    def _question(self, prompt: str, images: int) -> dict[str, Any]:
        turn = Turn("user", (*[layouts.ANY_IMAGE] * images, prompt))
        return layouts.messages(Request((turn,), None), self.as_text)[0]

    def _for_a_reply(self, turns: layouts.Messages) -> str:
        return self._applied(turns, True, {})

    def _applied(self, turns: list[Any], wants_reply: bool, options: dict[str, Any]) -> str:
        return str(
            self.processor.apply_chat_template(
                turns, add_generation_prompt=wants_reply, tokenize=False, **self._options | options
            )
        )
