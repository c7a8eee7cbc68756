"""Claude on Amazon Bedrock, with a Bedrock API key or else AWS's usual credentials."""

import os
from functools import cache
from typing import Any

from anthropic import AnthropicBedrock

from flout.config.models import HostedModel
from flout.errors import ModelError
from flout.models.backends.hosted.providers import anthropic

KEY_VARIABLE = "AWS_BEARER_TOKEN_BEDROCK"


class Client(anthropic.Client):
    @staticmethod
    def connect(config: HostedModel, key: str | None) -> Any:
        key = key or os.getenv(KEY_VARIABLE)
        if not key and not _has_credentials():
            raise ModelError(f"{config.id} needs AWS credentials, or a key in {KEY_VARIABLE}.")
        return AnthropicBedrock(
            api_key=key,
            aws_region=config.region,
            base_url=config.base_url,
            **anthropic.transport(config),
        )


@cache
def _has_credentials() -> bool:
    """The SDK would find out only when it signs a request, and that would be tried again."""
    import boto3

    return boto3.Session().get_credentials() is not None
