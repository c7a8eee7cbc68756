"""Keeps each credential to the server that it is for, which the SDKs do not."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import httpx2

from flout.config.models import PROVIDERS, HostedModel
from flout.models.backends.hosted.failures import Fatal, turned_away

_ACCOUNT = {"openai": ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID")}
_HEADERS = {"openai": "OPENAI_CUSTOM_HEADERS", "anthropic": "ANTHROPIC_CUSTOM_HEADERS"}
_OTHER_KEYS = ("OPENAI_ADMIN_KEY", "AZURE_OPENAI_AD_TOKEN", "ANTHROPIC_AUTH_TOKEN")
_AMBIENT = frozenset([*_ACCOUNT["openai"], *_HEADERS.values(), *_OTHER_KEYS])
_HARMLESS_HEADERS = ("host", "accept", "accept-encoding", "connection", "user-agent")
_ENVIRONMENT = threading.Lock()


@contextmanager
def only_its_own(config: HostedModel) -> Iterator[None]:
    """While a client is made, hide the variables that are not meant for its server.

    The SDKs read them whatever the address is, and have no argument that turns this off.
    """
    with _ENVIRONMENT:
        foreign = _AMBIENT - _own_variables(config)
        hidden = {name: os.environ.pop(name) for name in foreign if name in os.environ}
        try:
            yield
        finally:
            os.environ.update(hidden)


def _own_variables(config: HostedModel) -> set[str]:
    """The account goes with the provider's usual key. So do the headers, unless the environment
    names an address of its own: then they are that gateway's."""
    if (provider := PROVIDERS.get(config.backend)) is None:
        return set()
    gateway = os.getenv(provider.address_variable, "").strip()
    is_at_gateway = bool(gateway) and _is_same_server(gateway, config.base_url)
    has_usual_key = config.api_key_env in (None, *provider.key_variables)
    is_provider = has_usual_key or _is_same_server(provider.address, config.base_url)
    own = set(_ACCOUNT.get(config.backend, ()) if is_provider or is_at_gateway else ())
    if config.backend in _HEADERS and (is_at_gateway if gateway else is_provider):
        own.add(_HEADERS[config.backend])
    return own


def redirect_hooks(config: HostedModel) -> dict[str, list[Callable[..., Any]]]:
    """For an HTTP client, which would take a key in any header but `Authorization` along."""

    def before(request: httpx2.Request) -> None:
        # A download may be handed on to a file server, whose link needs no key.
        if not _is_same_server(config.base_url, request.url):
            for name in set(request.headers).difference(_HARMLESS_HEADERS):
                del request.headers[name]

    def after(response: httpx2.Response) -> None:
        if response.has_redirect_location and response.request.method != "GET":
            target = response.url.join(response.headers["location"])
            # Another server would get the images, and its replies would pass for this one's.
            if not _is_same_server(config.base_url, target):
                raise turned_away(
                    Fatal(
                        f"It redirects to another server, {target.scheme}://{target.netloc.decode()}"
                        ". If that is the one to ask, make it the model's `base_url`."
                    )
                )

    return {"request": [before], "response": [after]}


def _is_same_server(address: str, other: str | httpx2.URL) -> bool:
    """A step up from http to https, on the usual ports, stays with the server."""
    first, second = httpx2.URL(address), httpx2.URL(other)
    is_as_safe = second.scheme in (first.scheme, "https")
    return is_as_safe and (first.host, first.port) == (second.host, second.port)
