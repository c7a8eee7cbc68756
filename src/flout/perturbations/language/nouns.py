"""Look-ups in the list of concrete nouns, `nouns.yaml`."""

from importlib.resources import files
from typing import NamedTuple

import yaml


class Noun(NamedTuple):
    singular: str
    kind: str
    is_plural: bool
    preposition: str | None
    """How to say that something is at this place, if it is one."""


def _inverted(groups: dict[str, str]) -> dict[str, str]:
    return {word.replace("_", " "): name for name, text in groups.items() for word in text.split()}


_LISTS = yaml.safe_load((files(__package__) / "nouns.yaml").read_bytes())
_KINDS, _PREPOSITIONS = _inverted(_LISTS["kinds"]), _inverted(_LISTS["at"])


def look_up(text: str) -> Noun | None:
    """A lower-case noun of one or two words, singular or plural."""
    forms = [
        (_LISTS["plurals"].get(text), True),
        (text, False),
        (text.removesuffix("s"), True),
        (text.removesuffix("es"), True),
        (text.removesuffix("ies") + "y", True) if text.endswith("ies") else (None, True),
    ]
    for singular, is_plural in forms:
        if singular in _KINDS:
            return Noun(singular, _KINDS[singular], is_plural, _PREPOSITIONS.get(singular))
    return None
