"""Slips of the keyboard: two letters swapped, one dropped or one doubled."""

import re
from random import Random

from flout.study.perturbation import Perturbation

WORDS_PER_TYPO = 5
_SPARED = frozenset(
    "three seven eight eleven twelve first second third never without neither right there these "
    "those their where which whose".split()
)
"""A slip in a number, a side or a negation could change the answer, or make another small word."""


def write(question: str, rng: Random) -> str | None:
    """Only inside plain words of five letters or more, which a reader still knows at a glance."""
    words = [
        one for one in re.finditer(r"(?<![\w'\"])[a-z]{5,}\b", question) if one[0] not in _SPARED
    ]
    count = min(len(words), max(1, round(len(question.split()) / WORDS_PER_TYPO)))
    for word in sorted(rng.sample(words, count), key=lambda one: -one.start()):
        question = question[: word.start()] + _slip(word[0], rng) + question[word.end() :]
    return question if count else None


def _slip(word: str, rng: Random) -> str:
    place = rng.randrange(1, len(word) - 2)
    start, first, second, end = word[:place], word[place], word[place + 1], word[place + 2 :]
    slips = [second + first, second, first + first + second]
    return start + rng.choice([one for one in slips if one != first + second]) + end


PERTURBATION = Perturbation(write=write, maxim="manner")
