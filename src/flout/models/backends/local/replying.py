"""Where a chat model's reply ends, and which part of it is thinking. Both paths go by this."""

from pathlib import Path
from typing import Any

from transformers import GenerationConfig

from flout.formats import thinking
from flout.models.backends.local.decoding import Wording
from flout.models.backends.local.template import Template

TAG_TOKENS = 16
"""No tag of thinking takes more."""

OBEYED = ("suppress_tokens", "stop_strings")
IGNORED = (
    *("no_repeat_ngram_size", "encoder_no_repeat_ngram_size", "begin_suppress_tokens"),
    *("bad_words_ids", "sequence_bias", "min_length", "min_new_tokens", "forced_eos_token_id"),
    *("exponential_decay_length_penalty", "guidance_scale", "watermarking_config"),
)
"""They would steer greedy decoding. A ban on repeats would even let the wording ban an answer."""
_FOR_STARTING = ("bos_token_id", "pad_token_id", "decoder_start_token_id", "forced_bos_token_id")


def settings_in(folder: str) -> GenerationConfig | None:
    has_some = Path(folder, "generation_config.json").exists()
    return GenerationConfig.from_pretrained(folder) if has_some else None


def declared_stops(settings: GenerationConfig) -> set[int]:
    stops = settings.eos_token_id
    return set(stops if isinstance(stops, list) else [stops]) - {None}


def stop_tokens(settings: GenerationConfig, template: Template) -> set[int]:
    """Those of the generation config, or else the tokenizer's; and the end of a turn."""
    declared = declared_stops(settings) or {template.processor.tokenizer.eos_token_id}
    return {one for one in (*declared, template.end_of_turn) if one is not None}


class Replying:
    def __init__(
        self, settings: GenerationConfig, template: Template, thinking_tokens: int
    ) -> None:
        self._template, self._thinking_tokens = template, thinking_tokens
        self._opens_thinking = template.opens_thinking
        self.stop_tokens = stop_tokens(settings, template)
        self.suppressed = list(settings.suppress_tokens or ())
        strings = settings.stop_strings or ()
        self._stop_strings = [strings] if isinstance(strings, str) else list(strings)
        self.for_generate = GenerationConfig(
            **{name: getattr(settings, name) for name in _FOR_STARTING}
        )
        """It leaves every choice to this class."""

    def most_tokens(self, wording: Wording) -> int:
        return self._thinking_tokens + wording.max_tokens

    def begin(self, wording: Wording) -> None:
        wording.is_thinking = self._opens_thinking
        wording.is_at_answer = not wording.is_thinking

    def extend(self, wording: Wording, token: int) -> bool:
        """Take the next token, and say whether another is wanted. Thinking has its own limit."""
        wording.ended = token in self.stop_tokens
        if wording.ended:
            return False
        tokens = wording.tokens
        tokens.append(token)
        latest = self._decoded(tokens[wording.answer_from :][-TAG_TOKENS:])
        if thinking.has_closing(latest):
            wording.is_thinking, wording.answer_from, latest = False, len(tokens), ""
        elif thinking.has_unfinished_thinking(latest):
            wording.is_thinking, wording.likeliest = True, []
        # After thinking, a blank line usually comes before the answer.
        wording.is_at_answer = bool(wording.answer_from) and not (
            wording.is_thinking or latest.strip()
        )
        if wording.is_thinking:
            return len(tokens) < self._thinking_tokens
        if self._stop_strings:
            answer = self._decoded(tokens[wording.answer_from :])
            wording.ended = any(one in answer for one in self._stop_strings)
        limit = min(wording.answer_from + wording.max_tokens, self.most_tokens(wording))
        return not wording.ended and len(tokens) < limit

    def text(self, wording: Wording) -> str:
        """The thinking keeps its tags, special tokens or not, so that `Reply.spoken` finds it."""
        start = len(wording.tokens) if wording.is_thinking else wording.answer_from
        answer = self._decoded(wording.tokens[start:], skip_special_tokens=True)
        for one in self._stop_strings:
            answer = answer.partition(one)[0]
        opening = "<think>" if self._opens_thinking else ""
        return (opening + self._decoded(wording.tokens[:start]) + answer).strip()

    def _decoded(self, tokens: list[int], **options: Any) -> str:
        return str(self._template.processor.tokenizer.decode(tokens, **options))
