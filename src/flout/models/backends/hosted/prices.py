"""What a reply cost, at the prices of the day it was bought."""

from collections.abc import Mapping
from functools import cache

import genai_prices
from genai_prices.types import PriceCalculation

from flout.config.models import HostedModel

BATCH_SHARE = 0.5
"""Of the price, at all three providers."""

_PROVIDER_IDS = {"openai": "openai", "anthropic": "anthropic", "gemini": "google"}
_PRICED = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")


def cost_usd(config: HostedModel, version: str, usage: Mapping[str, int]) -> float | None:
    """None, never 0, if the price or the token counts are unknown."""
    if "input_tokens" not in usage or "output_tokens" not in usage:
        return None
    if price := config.price:
        return (usage["input_tokens"] * price.input + usage["output_tokens"] * price.output) / 1e6
    listed = _listing(config.backend, version) or _listing(config.backend, config.id)
    if listed is None:
        return None
    counts = genai_prices.Usage(**{name: usage.get(name) for name in _PRICED})
    try:
        return float(listed.model.calc_price(counts, listed.provider).total_price)
    except ValueError:  # Counts that do not add up must not cost the reply that was paid for.
        return None


@cache
def _listing(backend: str, model: str) -> PriceCalculation | None:
    """Kept, because finding a model in the list is slow."""
    try:
        return genai_prices.calc_price(
            genai_prices.Usage(), model, provider_id=_PROVIDER_IDS[backend]
        )
    except LookupError:
        return None
