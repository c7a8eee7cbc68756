"""Look-ups in `lexicon.yaml`."""

from functools import cache
from importlib.resources import files

from flout.english import group_of_each, possible_singulars, word_set
from flout.perturbations.language import nouns
from flout.perturbations.language.nouns import Noun
from flout.storage.own_yaml import own_yaml

_LISTS = own_yaml((files(__package__) / "lexicon.yaml").read_bytes())


def _column(key: str, column: str) -> dict[str, str]:
    return group_of_each({name: entry[column] for name, entry in _LISTS[key].items()})


_KINDS = group_of_each(_LISTS["kinds"])
_SYNONYMS = [word_set(one) for one in _LISTS["synonyms"]]
GENERAL, OF_PEOPLE = (word_set(_LISTS[key]) for key in ("general", "of_people"))
VAGUE = GENERAL - {"building", "plant"}
"""A graph's own names too, but nobody would point at an object by one of them."""
GROUP_OF_KIND, GROUP_OF_WORD = _column("groups", "kinds"), _column("groups", "words")
SAID_AS: dict[str, str] = _LISTS["said_as"]
CATEGORIES = list(_LISTS["attributes"])
CATEGORY = group_of_each(_LISTS["attributes"])
CATEGORY |= {said: CATEGORY[word] for word, said in SAID_AS.items()}
ASPECT_OF_CATEGORY = _column("aspects", "attributes")
ASPECT_OF_WORD = _column("aspects", "words") | {
    word: ASPECT_OF_CATEGORY[category] for word, category in CATEGORY.items()
}
FAMILY, FAMILY_OF_WORD = group_of_each(_LISTS["relations"]), group_of_each(_LISTS["asking_for"])
ADJECTIVE_ORDER = {word: CATEGORIES.index(category) for word, category in CATEGORY.items()}
SIDEWAYS = "left or right"

HAVING = ("wearing", "holding", "riding")
"""The families of relations that only a person has."""
WORN, SURROUNDINGS = nouns.WORN, nouns.SURROUNDINGS


@cache
def noun(text: str) -> Noun | None:
    for singular in possible_singulars(text):
        # To know "walkways" would change the rewrites of existing studies.
        if singular in _KINDS and not text.endswith(("ys", "yes")):
            is_plural = text.endswith("s") or singular != text
            return Noun(singular, _KINDS[singular], is_plural, None)
    return nouns.look_up(text)


@cache
def own_names(name: str) -> frozenset[str]:
    """In the singular. A palm tree is also a tree."""
    names = (name, name.rpartition(" ")[2])
    return frozenset(found.singular if (found := noun(one)) else one for one in names)


@cache
def names_like(name: str) -> frozenset[str]:
    """The names that could be used for the same object."""
    own = own_names(name)
    return frozenset(own.union(*(group for group in _SYNONYMS if group & own)))
