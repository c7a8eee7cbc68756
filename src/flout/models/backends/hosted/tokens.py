"""How many tokens a request takes: the likely number, and a bound."""

import math

from flout.config.models import BUDGET_TOKENS, HostedModel

LIMIT_OPTIONS = ("max_tokens", "max_output_tokens", "maxOutputTokens", "max_completion_tokens")
FRAMING = 100
Size = tuple[int, int]


def likely_input(config: HostedModel, prompt: str, image: Size | None) -> int:
    """By each provider's published rule for images, and four characters to a token."""
    if image is None:
        pictured = 0.0
    elif config.api == "gemini":
        pictured = 1120
    else:
        patch, factor = (32, 1.2) if config.api == "openai" else (28, 1)
        pictured = math.ceil(image[0] / patch) * math.ceil(image[1] / patch) * factor
    return math.ceil(len(prompt) / 4 + pictured)


def most_input(config: HostedModel, prompt: str, image: Size | None) -> int:
    """A token per byte; for an image, well above any provider's rule."""
    pictured = max(2500, 2.5 * likely_input(config, "", image)) if image else 0
    # This model counts an image 33 times over, to make up for its low price.
    pictured *= 20 if config.id.startswith("gpt-4o-mini") else 1
    return math.ceil(len(prompt.encode()) + pictured + FRAMING)


def own_limit(config: HostedModel) -> int | None:
    """The limit on output that the model's `options` set."""
    extra = config.options.get("extra_body")
    options = config.options | (extra if isinstance(extra, dict) else {})
    return max(
        (one for name in LIMIT_OPTIONS if isinstance(one := options.get(name), int)), default=None
    )


def added_limit(config: HostedModel, *, has_cap: bool) -> int | None:
    """What flout sends with a request that has no limit: a cap needs one, and so does Anthropic."""
    if own_limit(config):
        return None
    if has_cap:
        return config.budget_tokens
    return max(config.budget_tokens, BUDGET_TOKENS) if config.api == "anthropic" else None
