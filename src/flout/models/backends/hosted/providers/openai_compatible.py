"""Chat Completions, as vLLM, Ollama, llama.cpp and OpenRouter serve it."""

import re
from typing import Any

from flout.config.models import HostedModel
from flout.models.backends.hosted.failures import Blocked, Failure, Passing, is_moderation
from flout.models.backends.hosted.payload import Payload
from flout.models.backends.hosted.providers import check_options, openai_sdk, usage
from flout.models.log_probs import TOP
from flout.models.types import Reply


class Client:
    def __init__(self, config: HostedModel, key: str | None) -> None:
        self._completions = openai_sdk.connect(config, key).chat.completions
        check_options(config, self._completions.create)
        self._options: dict[str, Any] = {"model": config.id, **config.options}
        self._asks_log_probs = config.logprobs and "logprobs" not in config.options
        self.has_slots = False
        """Whether the server keeps a prefix only for the slot that read it."""

    def send(self, prompt: str, image: Payload | None, max_tokens: int | None) -> Reply:
        if self._asks_log_probs:
            try:
                return self._send(prompt, image, max_tokens, logprobs=True, top_logprobs=TOP)
            except Failure as failure:
                if not re.search(r"log[ _-]?prob", str(failure), re.IGNORECASE):
                    raise
                self._asks_log_probs = False  # This server has none to give.
        return self._send(prompt, image, max_tokens)

    def _send(
        self, prompt: str, image: Payload | None, max_tokens: int | None, **further: Any
    ) -> Reply:
        content: Any = prompt
        if image:
            shown = {"type": "image_url", "image_url": {"url": image.url}}
            content = [shown, {"type": "text", "text": prompt}]
        # OpenAI has renamed `max_tokens`, but it is the name that all these servers know.
        options: dict[str, Any] = self._options | ({"max_tokens": max_tokens} if max_tokens else {})
        with openai_sdk.failures():
            response = self._completions.create(
                messages=[{"role": "user", "content": content}], **(further | options)
            )
        # A gateway can report its upstream's failure under status 200.
        if not response.choices or response.choices[0].finish_reason in ("error", "abort"):
            cause = str(getattr(response, "error", ""))
            raise (Blocked if is_moderation(cause) else Passing)(
                f"The server gave no completion: {cause}"
            )
        self.has_slots = hasattr(response, "timings")  # That is how llama.cpp's replies end.
        choice, used = response.choices[0], response.usage
        return Reply.of(
            _text(choice.message.content) or choice.message.refusal or "",
            refused=bool(choice.message.refusal) or choice.finish_reason == "content_filter",
            cut_off=choice.finish_reason == "length",
            model_version=response.model or "",
            log_probs=openai_sdk.first_log_probs(getattr(choice.logprobs, "content", None)),
            usage=usage(
                input_tokens=used and used.prompt_tokens,
                output_tokens=used and used.completion_tokens,
                cache_read_tokens=_cached_tokens(used),
            ),
        )


def _cached_tokens(used: Any) -> int | None:
    count = getattr(getattr(used, "prompt_tokens_details", None), "cached_tokens", None)
    return count if isinstance(count, int) else None


def _text(content: Any) -> str:
    """Some servers send a list of parts, with the thinking in a part of its own."""
    if not isinstance(content, list):
        return content or ""
    parts = ({"text": part} if isinstance(part, str) else dict(part) for part in content)
    return "".join(
        part.get("text") or ""
        for part in parts
        if part.get("type", "text") in ("text", "output_text")
    )
