"""What a reply cost, at the prices of the day it was bought."""

import re
from collections.abc import Mapping
from functools import cache
from urllib.parse import urlsplit

import genai_prices
from genai_prices.types import PriceCalculation

from flout.config.models import HostedModel, Price
from flout.models.backends.hosted.families import is_before
from flout.models.backends.hosted.tokens import flat_options

BATCH_SHARE = 0.5
"""Of the price, at all three providers."""
REGIONAL = 1.1
"""Recent models cost so much more when they have to run in one region."""

_PROVIDER_IDS = {"openai": "openai", "anthropic": "anthropic", "gemini": "google"} | {
    "azure": "azure",
    "vertex": "google",
    "bedrock": "aws",
}
_STANDARD = ("standard", "default", "auto", "unspecified", "scale", "batch")
_PRICED = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")


def cost_usd(
    config: HostedModel, version: str, usage: Mapping[str, int], tier: str | None = None
) -> float | None:
    """None, never 0, if the price or the token counts are unknown.

    `tier` is the one that served the reply; without it, the one that the model's options ask for.
    """
    if "input_tokens" not in usage or "output_tokens" not in usage:
        return None
    if price := config.price:
        return _at_own_price(price, usage)
    # On Bedrock only the id says whether the global or the regional price applies.
    first, second = (config.id, version) if config.backend == "bedrock" else (version, config.id)
    listed = _listing(config.backend, first) or _listing(config.backend, second)
    if listed is None:
        return None
    counts = genai_prices.Usage(**{name: usage.get(name) for name in _PRICED})
    tier, context = (tier or _asked_tier(config)).lower().removeprefix("service_tier_"), None
    if tier not in _STANDARD:
        context = {"speed" if config.api == "anthropic" else "service_tier": tier}
        if context not in [dict(one.when) for one in listed.model.price_variants or ()]:
            return None  # The standard price would be a wrong one.
    try:
        priced = listed.model.calc_price(counts, listed.provider, price_context=context)
        return float(priced.total_price) * (
            REGIONAL if _is_regional(config, listed.model.id) else 1
        )
    except ValueError:  # Counts that do not add up must not cost the reply that was paid for.
        return None


def _at_own_price(price: Price, usage: Mapping[str, int]) -> float:
    total, plain = usage["output_tokens"] * price.output, usage["input_tokens"]
    for name, each in (
        ("cache_read_tokens", price.cache_read),
        ("cache_write_tokens", price.cache_write),
    ):
        if each is not None:
            count = min(usage.get(name) or 0, plain)
            total, plain = total + count * each, plain - count
    return (total + plain * price.input) / 1e6


def _is_regional(config: HostedModel, model: str) -> bool:
    """Where the list has the global price alone, and the regional one is billed."""
    if config.backend == "vertex":
        is_older = is_before("claude", (4, 5), model) or is_before("gemini", (3, 0), model)
        return config.region not in (None, "global") and not is_older
    if config.backend == "openai":
        is_older = is_before("gpt", (5, 4), model) or not model.startswith("gpt-")
        host = str(urlsplit(config.base_url).hostname)
        return re.fullmatch(r"\w\w\.api\.openai\.com", host) is not None and not is_older
    return config.backend == "anthropic" and flat_options(config).get("inference_geo") == "us"


def _asked_tier(config: HostedModel) -> str:
    options = flat_options(config)
    names = ["speed"] if config.api == "anthropic" else ["service_tier", "serviceTier"]
    return str(next((options[name] for name in names if options.get(name)), "standard"))


@cache
def _listing(backend: str, model: str) -> PriceCalculation | None:
    """Kept, because finding a model in the list is slow."""
    try:
        return genai_prices.calc_price(
            genai_prices.Usage(), model, provider_id=_PROVIDER_IDS[backend]
        )
    except LookupError:
        return None
