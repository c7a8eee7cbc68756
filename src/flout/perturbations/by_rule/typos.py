"""Slips of the keyboard: two letters swapped, one dropped or one doubled."""

import re
from collections.abc import Container
from functools import cache
from random import Random

from flout.study.perturbation import Perturbation

WORDS_PER_TYPO = 5
_PLAIN_WORD = re.compile(r"(?<![\w'\"])(?!(?<=<)image \d+>)[a-z]{5,}\b")
"""Not the one in an image's mark."""
_SPARED = frozenset(
    "three seven eight eleven twelve first second third never without neither right there these "
    "those their where which whose".split()
)
"""A slip in a number, a side or a negation could change the answer, or make another small word."""


def write(question: str, rng: Random) -> str | None:
    """Only inside plain words of five letters or more, which a reader still knows at a glance."""
    words = [one for one in _PLAIN_WORD.finditer(question) if one[0] not in _SPARED]
    count = min(len(words), max(1, round(len(question.split()) / WORDS_PER_TYPO)))
    for word in sorted(rng.sample(words, count), key=lambda one: -one.start()):
        question = question[: word.start()] + _slip(word[0], rng) + question[word.end() :]
    return question if count else None


def _slip(word: str, rng: Random) -> str:
    """Never another word: "horse" as "hose" would be another question."""
    slipped = rng.choice(_slips(word, rng.randrange(1, len(word) - 2)))
    if slipped not in _dictionary():
        return slipped
    others = (one for place in range(1, len(word) - 2) for one in _slips(word, place))
    return next((one for one in others if one not in _dictionary()), word)


def _slips(word: str, place: int) -> list[str]:
    start, first, second, end = word[:place], word[place], word[place + 1], word[place + 2 :]
    middles = [second + first, second, first + first + second]
    return [start + one + end for one in middles if one != first + second]


@cache
def _dictionary() -> Container[str]:
    """Imported here, since the Snakefile loads this module. The second list has names too."""
    from spellchecker import SpellChecker

    from flout.perturbations.language.tagger import lexicon

    return {*SpellChecker().word_frequency.keys(), *map(str.lower, lexicon.keys())}


PERTURBATION = Perturbation(write=write, maxim="manner", phrase="when the user makes typos")
