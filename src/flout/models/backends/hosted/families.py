"""What a model's name tells of its maker and its age, which decide how it is billed."""

import re

Version = tuple[int, int]

# A minor version has one or two digits, which tells it from a date.
_VERSION = r"(\d+)(?:[.-](\d{1,2})(?!\d))?"
_FAMILIES = {
    "gpt": re.compile(r"\bgpt-(\d+)(?:\.(\d+))?"),
    "claude": re.compile(rf"\bclaude-(?:[a-z]+-)?{_VERSION}"),
    "gemini": re.compile(r"\bgemini-(\d+)(?:\.(\d+))?"),
}


def version(family: str, model_id: str) -> Version | None:
    """(4, 5) for `claude` and `us.anthropic.claude-sonnet-4-5-v1`. None if it does not say."""
    found = _FAMILIES[family].search(model_id.lower())
    return (int(found[1]), int(found[2] or 0)) if found else None


def is_before(family: str, first: Version, model_id: str) -> bool:
    """A name without a version is taken for a current model."""
    return (version(family, model_id) or first) < first
