"""Look-ups in the list of concrete nouns, `nouns.yaml`."""

from importlib.resources import files
from typing import NamedTuple

from flout.english import group_of_each, possible_singulars
from flout.storage.own_yaml import own_yaml

WORN = frozenset({"top", "clothing", "accessory"})
SURROUNDINGS = frozenset({"room", "surface", "ground", "backdrop", "spot"})
"""Kinds that have no one place in a picture."""
NAMES_OF_PRONOUNS = {"he": "the man", "she": "the woman"}


class Noun(NamedTuple):
    singular: str
    kind: str
    is_plural: bool
    preposition: str | None
    """How to say that something is at this place, if it is one."""


_LISTS = own_yaml((files(__package__) / "nouns.yaml").read_bytes())
_KINDS, _PREPOSITIONS = group_of_each(_LISTS["kinds"]), group_of_each(_LISTS["at"])


def look_up(text: str) -> Noun | None:
    """A lower-case noun of one or two words, singular or plural."""
    irregular = _LISTS["plurals"].get(text)
    for singular in (irregular, *possible_singulars(text)):
        if singular in _KINDS:
            is_plural = singular == irregular or singular != text
            return Noun(singular, _KINDS[singular], is_plural, _PREPOSITIONS.get(singular))
    return None
