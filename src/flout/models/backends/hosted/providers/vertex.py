"""Gemini and Claude on Vertex AI, with an access token or else Google's default credentials."""

from functools import cache
from typing import Any

import google.auth
from anthropic import AnthropicVertex
from google.auth.exceptions import DefaultCredentialsError
from google.oauth2.credentials import Credentials

from flout.config.models import HostedModel
from flout.errors import ModelError
from flout.models.backends.hosted import providers
from flout.models.backends.hosted.providers import anthropic, gemini

SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]


def Client(config: HostedModel, key: str | None) -> providers.Client:
    return (_Claude if config.api == "anthropic" else _Gemini)(config, key)


class _Claude(anthropic.Client):
    @staticmethod
    def connect(config: HostedModel, key: str | None) -> Any:
        return AnthropicVertex(
            project_id=str(config.project),
            region=config.region or "global",
            credentials=_credentials(key),
            base_url=f"{config.base_url}/v1",
            **anthropic.transport(config),
        )


class _Gemini(gemini.Client):
    @staticmethod
    def access(config: HostedModel, key: str | None) -> dict[str, Any]:
        place = {"project": config.project, "location": config.region or "global"}
        return {"vertexai": True, "credentials": _credentials(key), **place}


@cache
def _credentials(token: str | None) -> Any:
    try:
        return Credentials(token) if token else google.auth.default(SCOPES)[0]
    except DefaultCredentialsError as error:
        raise ModelError(
            "Vertex AI needs credentials: run `gcloud auth application-default login`, or name a "
            f"variable with an access token under `api_key_env`. Google's library said: {error}"
        ) from None
