"""What the two backends on OpenAI's SDK share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import openai

from flout.config.models import HostedModel
from flout.models import log_probs
from flout.models.backends.hosted.failures import Blocked, Passing, from_status
from flout.models.backends.hosted.providers import tls

POLICY_CODES = frozenset(
    "invalid_prompt content_filter content_policy_violation image_content_policy_violation "
    "bio_policy misalignment_policy_violation".split()
)
_QUOTA_CODES = ("insufficient_quota", "credit_balance_exhausted", "usage_limit_exceeded")


def connect(config: HostedModel, key: str | None) -> openai.OpenAI:
    # Without a key of ours the SDK would send OPENAI_API_KEY to someone else's server.
    return openai.OpenAI(api_key=key or "none", base_url=config.base_url, **transport(config))


def transport(config: HostedModel) -> dict[str, Any]:
    client = openai.DefaultHttpxClient(verify=tls())
    return {"timeout": config.timeout, "max_retries": 0, "http_client": client}


@contextmanager
def failures() -> Iterator[None]:
    try:
        yield
    except openai.APIStatusError as error:
        if error.code in POLICY_CODES:
            raise Blocked from None
        names = f"{error.code} {error.type}"
        raise from_status(
            error.status_code,
            error.message,
            error.response.headers,
            out_of_quota=any(code in names for code in (*_QUOTA_CODES, "spend_limit_exceeded")),
            unknown_model=error.code == "model_not_found",
        ) from None
    except openai.APIConnectionError as error:
        raise Passing(f"{error} {error.__cause__ or ''}") from None


def first_log_probs(tokens: Any) -> dict[str, float]:
    """From a reply's tokens. Ones in a form of the server's own must not cost the reply."""
    try:
        return log_probs.of_answers((one.token, one.logprob) for one in tokens[0].top_logprobs)
    except (TypeError, LookupError, AttributeError):
        return {}
