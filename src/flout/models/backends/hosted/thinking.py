"""How long a model is likely to think, for as long as no reply of it says."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from flout.config.models import HostedModel
from flout.models.backends.hosted.families import is_before, version

BY_EFFORT = {"none": 0, "minimal": 50, "low": 200, "medium": 500, "high": 1500}
BY_EFFORT |= {"xhigh": 3000, "max": 3000}
"""Tokens for a short question. Round guesses, since no provider publishes any."""
USUAL = BY_EFFORT["medium"]

_EFFORTS = ("effort", "reasoningeffort", "thinkinglevel")
_BUDGETS = ("budgettokens", "thinkingbudget")
_SWITCHES = ("thinking", "enablethinking", "think", "enabled")
_NEVER_THINKS = re.compile(
    r"instruct|non-reasoning|llava|smolvlm|pixtral|gemma-?3|llama-?[34]|qwen-?2|gemini-2\.5-flash-lite"
)


def likely_tokens(config: HostedModel) -> int:
    """A model that is not known to answer at once is taken to think: too high is the safer side."""
    settings = dict(_settings(config.options))
    effort = next((str(settings[one]).lower() for one in _EFFORTS if settings.get(one)), None)
    budget = next((settings[one] for one in _BUDGETS if isinstance(settings.get(one), int)), None)
    switch = next((settings[one] for one in _SWITCHES if one in settings), None)
    if isinstance(switch, Mapping):
        switch = switch.get("type") not in ("disabled", "between_tools")
    if switch is False:
        return 0
    # Claude's effort does not turn its thinking on.
    is_asked = switch or budget or (effort and config.api != "anthropic")
    if not is_asked and _answers_at_once(config.id.lower()):
        return 0
    tokens = BY_EFFORT.get(effort or "", USUAL)
    return tokens if budget is None or budget < 0 else min(tokens, budget)


def _answers_at_once(name: str) -> bool:
    return (
        is_before("gpt", (5, 0), name)
        or (5, 1) <= (version("gpt", name) or (0, 0)) <= (5, 4)
        or is_before("claude", (5, 0), name)
        or is_before("gemini", (2, 5), name)
        or ("think" not in name and _NEVER_THINKS.search(name) is not None)
    )


def _settings(options: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """At any depth and in one spelling, since each API has its own place and style for them."""
    for name, value in options.items():
        yield name.replace("_", "").lower(), value
        if isinstance(value, Mapping):
            yield from _settings(value)
