"""What a reply cost, at the prices of the day it was bought."""

from collections.abc import Mapping

import genai_prices

from flout.config.models import HostedModel

_PROVIDER_IDS = {"openai": "openai", "anthropic": "anthropic", "gemini": "google"}
_PRICED = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")


def cost_usd(config: HostedModel, version: str, usage: Mapping[str, int]) -> float | None:
    """None, never 0, if the price or the token counts are unknown."""
    if "input_tokens" not in usage or "output_tokens" not in usage:
        return None
    if price := config.price:
        return (usage["input_tokens"] * price.input + usage["output_tokens"] * price.output) / 1e6
    if config.backend not in _PROVIDER_IDS:
        return None
    counts = genai_prices.Usage(**{name: usage.get(name) for name in _PRICED})
    for model in (version, config.id):
        try:
            priced = genai_prices.calc_price(
                counts, model, provider_id=_PROVIDER_IDS[config.backend]
            )
        except (LookupError, ValueError):
            continue
        return float(priced.total_price)
    return None
