"""Reading the word lists and frames that come with flout."""

from typing import Any

import yaml

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
"""The one in C is many times quicker. A user's file gets the other, for its better messages."""


def own_yaml(content: bytes) -> Any:
    return yaml.load(content, _LOADER)
