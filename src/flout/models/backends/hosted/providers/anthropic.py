"""Anthropic's Messages API."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import Any

import anthropic

from flout.config.models import HostedModel
from flout.models.backends.hosted.failures import Failure, Passing, from_status
from flout.models.backends.hosted.payload import Payload
from flout.models.backends.hosted.providers import Item, Status, check_options, tls, usage
from flout.models.types import Reply

MAX_TOKENS = 8192
"""The API requires a limit. This one leaves room for thinking."""


def transport(config: HostedModel) -> dict[str, Any]:
    client = anthropic.DefaultHttpxClient(verify=tls())
    return {"timeout": config.timeout, "max_retries": 0, "http_client": client}


class Client:
    @staticmethod
    def connect(config: HostedModel, key: str | None) -> Any:
        return anthropic.Anthropic(api_key=key, base_url=config.base_url, **transport(config))

    def __init__(self, config: HostedModel, key: str | None) -> None:
        self._messages, self._caches = self.connect(config, key).messages, config.prompt_cache
        check_options(config, self._messages.create)
        self._options: dict[str, Any] = {
            "model": config.id,
            "max_tokens": MAX_TOKENS,
            **config.options,
        }

    def send(self, prompt: str, image: Payload | None, max_tokens: int | None) -> Reply:
        with _failures():
            return _reply(self._messages.create(**self._arguments(prompt, image, max_tokens)))

    def _arguments(
        self, prompt: str, image: Payload | None, max_tokens: int | None
    ) -> dict[str, Any]:
        content: list[Any] = [{"type": "text", "text": prompt}]
        if image:
            source = {"type": "base64", "media_type": image.media_type, "data": image.base64}
            content.insert(0, {"type": "image", "source": source})
            # A write costs a quarter more and a read a tenth, so a second request repays it.
            if self._caches and image.is_reused:
                content[0]["cache_control"] = {"type": "ephemeral"}
        limit = {"max_tokens": max_tokens} if max_tokens else {}
        return self._options | limit | {"messages": [{"role": "user", "content": content}]}


class BatchClient(Client):
    MOST_ITEMS, MOST_BYTES, HAS_LABELS = 100_000, 240_000_000, False

    def submit(self, label: str, items: Sequence[Item]) -> str:
        requests: list[Any] = []
        for item in items:
            arguments = self._arguments(*item[1:])
            extra = arguments.pop("extra_body", {})
            requests.append({"custom_id": item.item_id, "params": arguments | extra})
        with _failures():
            return self._messages.batches.create(requests=requests).id

    def find(self, label: str, since: float, count: int) -> list[str]:
        with _failures():
            listed = self._messages.batches.list(limit=100)
            recent = takewhile(lambda one: one.created_at.timestamp() >= since, listed)
            return [one.id for one in recent if _count(one) == count]

    def status(self, batch: str) -> Status:
        with _failures():
            found = self._messages.batches.retrieve(batch)
        return Status(
            found.processing_status == "ended", _count(found) - found.request_counts.processing
        )

    def collect(self, batch: str) -> Iterator[tuple[str, Reply | Failure]]:
        with _failures():
            items = list(self._messages.batches.results(batch))
        for item in items:
            result = item.result
            if result.type == "succeeded":
                yield item.custom_id, _reply(result.message)
            elif result.type == "errored":
                error = result.error.error
                yield (
                    item.custom_id,
                    from_status(
                        400 if error.type == "invalid_request_error" else 500, error.message, {}
                    ),
                )
            else:
                yield item.custom_id, Passing(f"The item was {result.type}.")


def _count(batch: Any) -> int:
    counts = batch.request_counts
    return int(
        counts.processing + counts.succeeded + counts.errored + counts.canceled + counts.expired
    )


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except anthropic.APIStatusError as error:
        raise from_status(
            error.status_code,
            error.message,
            error.response.headers,
            out_of_quota=str(error.error_code).endswith("spend_limit_reached"),
        ) from None
    except anthropic.APIConnectionError as error:
        raise Passing(f"{error} {error.__cause__ or ''}") from None


def _reply(message: Any) -> Reply:
    used = message.usage
    read, written = used.cache_read_input_tokens or 0, used.cache_creation_input_tokens or 0
    return Reply.of(
        "".join(block.text for block in message.content if block.type == "text"),
        refused=message.stop_reason == "refusal",
        cut_off=message.stop_reason in ("max_tokens", "model_context_window_exceeded"),
        model_version=message.model,
        tier=used.speed,
        usage=usage(
            input_tokens=used.input_tokens + read + written,
            output_tokens=used.output_tokens,
            cache_read_tokens=read,
            cache_write_tokens=written,
            thinking_tokens=used.output_tokens_details
            and used.output_tokens_details.thinking_tokens,
        ),
    )
