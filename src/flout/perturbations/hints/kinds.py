"""Look-ups in `kinds.yaml`: what kind of thing an answer names, and what is too like it."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from flout.english import FUNCTION_WORDS, singular, word_set
from flout.formats import words
from flout.storage.own_yaml import own_yaml

_SAME = (
    "gray grey, color colour, wood wooden, metal metallic, large big, small little, middle center "
    "centre, fall autumn, donut doughnut, burger hamburger, airplane plane aeroplane, bicycle "
    "bike, motorcycle motorbike, tv television, couch sofa, refrigerator fridge, racket racquet, "
    "phone telephone, bathtub tub, street st, avenue ave, road rd, cloudy overcast, "
    "outside outdoor, inside indoor, day daytime, night nighttime, stripe striped, man men, "
    "woman women, child children kid, person people, foot feet, tooth teeth, mouse mice, "
    "goose geese, knife knive, leaf leave, shelf shelve, wolf wolve, calf calve, scarf scarve, "
    "teddy teddybear, trash garbage rubbish, usa america us, uk britain england"
)
_USUAL = {word: line.split()[0] for line in _SAME.split(", ") for word in line.split()}


class Kind(NamedTuple):
    asked: frozenset[str]
    only_if_asked: bool
    general: frozenset[str]
    groups: list[frozenset[str]]
    suggested: frozenset[str]

    def has(self, name: str) -> bool:
        return name in self.general or any(name in group for group in self.groups)

    def like(self, names: Collection[str]) -> set[str]:
        """All that could be true of a thing with one of these names."""
        return {one for group in self.groups if not group.isdisjoint(names) for one in group}


@lru_cache(maxsize=2**16)
def usual_words(text: str) -> tuple[str, ...]:
    """In the singular, without accents, and with one word for plain synonyms."""
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    return tuple(_USUAL.get(one, one) for one in map(singular, words(unaccented)))


def content(text: str) -> tuple[str, ...]:
    found = usual_words(text)
    return tuple(one for one in found if one not in FUNCTION_WORDS) or found


def names_in(text: str) -> set[str]:
    """Its words, and each two in a row, which may be one name."""
    found = usual_words(text)
    return {*found, *map(" ".join, pairwise(found))}


def _names(text: str) -> frozenset[str]:
    return frozenset(" ".join(usual_words(one)) for one in word_set(text.replace("/", " ")))


@cache
def kinds() -> dict[str, Kind]:
    found = {}
    for name, entry in own_yaml((files(__package__) / "kinds.yaml").read_bytes()).items():
        groups = entry["alike"].split("|")
        suggested = " ".join(group.partition("/")[0] for group in groups)
        asked, general = _names(entry["asked"]), _names(entry.get("any", ""))
        found[name] = Kind(
            asked,
            entry.get("only_if_asked", False),
            general,
            list(map(_names, groups)),
            _names(suggested),
        )
    return found


def kind_of(answer: str, question: str) -> str | None:
    """By its last words: a "red fire truck" is a vehicle, unless a colour was asked for."""
    said, asked = content(answer), set(usual_words(question))
    holding = _kinds_with(" ".join(said[-2:])) or _kinds_with(" ".join(said[-1:]))
    fitting = [one for one in holding if kinds()[one].asked & asked]
    fitting += [one for one in holding if not kinds()[one].only_if_asked]
    return fitting[0] if fitting else None


@lru_cache(maxsize=2**14)
def _kinds_with(name: str) -> list[str]:
    return [key for key, kind in kinds().items() if kind.has(name)]
