"""What a reply cost, at the prices of the day it was bought."""

from collections.abc import Mapping
from functools import cache

import genai_prices
from genai_prices.types import PriceCalculation

from flout.config.models import HostedModel, Price

BATCH_SHARE = 0.5
"""Of the price, at all three providers."""

_PROVIDER_IDS = {"openai": "openai", "anthropic": "anthropic", "gemini": "google"} | {
    "azure": "azure",
    "vertex": "google",
    "bedrock": "aws",
}
_STANDARD = ("standard", "default", "auto", "unspecified", "scale")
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
    listed = _listing(config.backend, version) or _listing(config.backend, config.id)
    if listed is None:
        return None
    counts = genai_prices.Usage(**{name: usage.get(name) for name in _PRICED})
    tier, context = (tier or _asked_tier(config)).lower(), None
    if tier not in _STANDARD:
        context = {"speed" if config.api == "anthropic" else "service_tier": tier}
        if context not in [dict(one.when) for one in listed.model.price_variants or ()]:
            return None  # The standard price would be a wrong one.
    try:
        priced = listed.model.calc_price(counts, listed.provider, price_context=context)
        return float(priced.total_price)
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


def _asked_tier(config: HostedModel) -> str:
    extra = config.options.get("extra_body")
    options = config.options | (extra if isinstance(extra, dict) else {})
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
