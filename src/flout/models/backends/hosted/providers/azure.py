"""OpenAI's models on Azure. A model's `id` is the name of its deployment."""

import openai

from flout.config.models import HostedModel
from flout.models.backends.hosted.providers import openai as responses
from flout.models.backends.hosted.providers import openai_sdk

API_VERSION = "2025-04-01-preview"
"""One that has the Responses API."""


class Client(responses.Client):
    @staticmethod
    def connect(config: HostedModel, key: str | None) -> openai.OpenAI:
        return openai.AzureOpenAI(
            azure_endpoint=config.base_url,
            api_key=key,
            api_version=config.api_version or API_VERSION,
            **openai_sdk.transport(config),
        )
