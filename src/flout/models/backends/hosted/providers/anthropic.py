"""Anthropic's Messages API."""

from typing import Any

import anthropic

from flout.config.models import HostedModel
from flout.models.backends.hosted.failures import Passing, from_status
from flout.models.backends.hosted.payload import Payload
from flout.models.backends.hosted.providers import check_options, tls, usage
from flout.models.types import Reply

MAX_TOKENS = 8192
"""The API requires a limit. This one leaves room for thinking, and needs no streaming."""


class Client:
    def __init__(self, config: HostedModel, key: str | None) -> None:
        self._messages = anthropic.Anthropic(
            api_key=key,
            base_url=config.base_url,
            timeout=config.timeout,
            max_retries=0,
            http_client=anthropic.DefaultHttpxClient(verify=tls()),
        ).messages
        check_options(config, self._messages.create)
        self._options: dict[str, Any] = {
            "model": config.id,
            "max_tokens": MAX_TOKENS,
            **config.options,
        }

    def send(self, prompt: str, image: Payload | None, max_tokens: int | None) -> Reply:
        content: list[Any] = [{"type": "text", "text": prompt}]
        if image:
            source = {"type": "base64", "media_type": image.media_type, "data": image.base64}
            content.insert(0, {"type": "image", "source": source})
        options: dict[str, Any] = self._options | ({"max_tokens": max_tokens} if max_tokens else {})
        try:
            message = self._messages.create(
                messages=[{"role": "user", "content": content}], **options
            )
        except anthropic.APIStatusError as error:
            raise from_status(
                error.status_code,
                error.message,
                error.response.headers,
                out_of_quota=str(error.error_code).endswith("spend_limit_reached"),
            ) from None
        except anthropic.APIConnectionError as error:
            raise Passing(f"{error} {error.__cause__ or ''}") from None
        used = message.usage
        read, written = used.cache_read_input_tokens or 0, used.cache_creation_input_tokens or 0
        return Reply.of(
            "".join(block.text for block in message.content if block.type == "text"),
            refused=message.stop_reason == "refusal",
            cut_off=message.stop_reason in ("max_tokens", "model_context_window_exceeded"),
            model_version=message.model,
            usage=usage(
                input_tokens=used.input_tokens + read + written,
                output_tokens=used.output_tokens,
                cache_read_tokens=read,
                cache_write_tokens=written,
                thinking_tokens=used.output_tokens_details
                and used.output_tokens_details.thinking_tokens,
            ),
        )
