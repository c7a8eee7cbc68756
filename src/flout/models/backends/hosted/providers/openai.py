"""OpenAI's Responses API."""

from typing import Any

from flout.config.models import HostedModel
from flout.models.backends.hosted.failures import Blocked, Fatal, Passing
from flout.models.backends.hosted.payload import Payload
from flout.models.backends.hosted.providers import check_options, openai_sdk, usage
from flout.models.types import Reply


class Client:
    def __init__(self, config: HostedModel, key: str | None) -> None:
        self._responses = openai_sdk.connect(config, key).responses
        check_options(config, self._responses.create)
        # By default OpenAI would keep every image and question for later retrieval.
        self._options: dict[str, Any] = {"model": config.id, "store": False, **config.options}

    def send(self, prompt: str, image: Payload | None, max_tokens: int | None) -> Reply:
        content: list[Any] = [{"type": "input_text", "text": prompt}]
        if image:
            content.insert(0, {"type": "input_image", "image_url": image.url, "detail": "auto"})
        options: dict[str, Any] = self._options | (
            {"max_output_tokens": max_tokens} if max_tokens else {}
        )
        # As `input=` it would be walked against the SDK's large union of types on every call.
        body = options.pop("extra_body", {}) | {"input": [{"role": "user", "content": content}]}
        with openai_sdk.failures():
            response = self._responses.create(**options, extra_body=body)
        if response.status not in ("completed", "incomplete"):
            code = response.error.code if response.error else response.status
            if code in openai_sdk.POLICY_CODES:
                raise Blocked
            raise (Fatal if "image" in str(code) else Passing)(f"The response failed: {code}.")
        refusals = [
            part.refusal
            for item in response.output
            if item.type == "message"
            for part in item.content
            if part.type == "refusal"
        ]
        reason = response.incomplete_details.reason if response.incomplete_details else None
        used = response.usage
        inputs, outputs = (
            (used.input_tokens_details, used.output_tokens_details) if used else (None, None)
        )
        return Reply.of(
            response.output_text or " ".join(refusals),
            refused=bool(refusals) or reason == "content_filter",
            cut_off=response.status == "incomplete",
            model_version=response.model,
            usage=usage(
                input_tokens=used and used.input_tokens,
                output_tokens=used and used.output_tokens,
                cache_read_tokens=inputs and inputs.cached_tokens,
                cache_write_tokens=inputs and inputs.cache_write_tokens,
                thinking_tokens=outputs and outputs.reasoning_tokens,
            ),
        )
