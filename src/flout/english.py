"""The English that writing questions and reading replies share. Words are in lower case.

An edit here can change what models are asked. Words that only scoring needs are in `scoring/`.

Plurals are folded by rule, since `inflect` and TextBlob have to be told that a word is a plural
noun: they make "bu" of "bus" and "len" of "lens". They also take seconds to load.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any


def word_set(text: str) -> frozenset[str]:
    """The words between the spaces. `_` stands for a space within a name."""
    return frozenset(word.replace("_", " ") for word in text.split())


def group_of_each(groups: Mapping[str, str]) -> dict[str, str]:
    """From each group's words to each word's group."""
    return {word: name for name, text in groups.items() for word in sorted(word_set(text))}


ARTICLES = word_set("a an the")
DEMONSTRATIVES = word_set("this that these those")
POSSESSIVES = word_set("his her their its")
PRONOUNS = DEMONSTRATIVES | word_set("it there he she they i you we")
QUESTION_WORDS = word_set("what which who whom whose where when why how")
COPULAS = word_set("is are was were")
PLAIN_AUXILIARIES = COPULAS | word_set("do does did has have had can could will would")
AUXILIARIES = PLAIN_AUXILIARIES | word_set("am should shall may might must")
NEGATIONS = word_set("not no never cant cannot wont") | {f"{verb}nt" for verb in AUXILIARIES}
FUNCTION_WORDS = (ARTICLES | POSSESSIVES | PRONOUNS | QUESTION_WORDS | AUXILIARIES) | word_set(
    "here them him your be been being of in on at to for with by from as and or any some s"
)
"""They carry a question's grammar rather than its content."""
COLOURS = word_set(
    "red orange yellow green blue purple pink brown black white gray grey silver gold tan beige"
)
IN_THE_PICTURE = r"\b(?:in|of|on) (?:the|this) (?:image|picture|photo|photograph|scene)\b"

_NOT_PLURALS = word_set(
    "news does thats theres shes perhaps towards gas lens canvas bias iris cactus octopus walrus "
    "virus bonus campus circus status sinus census chorus genius fetus surplus"
)
_END_IN_E = word_set(
    "cookie movie brownie smoothie hoodie selfie veggie beanie zombie collie necktie bowtie goalie "
    "calorie prairie rookie birdie canoe quiche niche ache cache headache mustache moustache axe"
)
_PLURAL = re.compile(r"(?:(?<=ch|sh|ss|go)|(?<=x)|(?<=bus)|(?<=...o)(?<!sho))es$|(?<!s)(?<!bu)s$")


def singular(word: str) -> str:
    """Of a regular plural. It is for comparing: an unlisted "tennis" loses its "s" too."""
    if word in _NOT_PLURALS or len(word) < 4 or not word.isalpha() or not word.endswith("s"):
        return word
    if word[:-1] in _END_IN_E:
        return word[:-1]
    if word.endswith("es") and word[:-2] in _NOT_PLURALS:
        return word[:-2]
    return f"{word[:-3]}y" if word[2:].endswith("ies") else _PLURAL.sub("", word)


def possible_singulars(noun: str) -> list[str]:
    """For a look-up in a list of nouns, which settles which one it is. The noun itself is first."""
    return [noun, noun.removesuffix("s"), noun.removesuffix("es"), re.sub("ies$", "y", noun)]


def stem(word: str) -> str:
    """One form, which need not be a word, by which a rewrite is compared with its question."""
    word = re.sub(r"(?<=..)ies$", "y", word).replace("colour", "color").replace("grey", "gray")
    return re.sub(r"(?<=...)e$", "", re.sub(r"(?<=..[^s])s$|(?<=bu)s$", "", word))


@cache
def with_article(words: str) -> str:
    return str(_inflect().a(words))


@cache
def _inflect() -> Any:
    """Without its checks of types, for which it would compile itself again for seconds."""
    import typeguard

    usual, typeguard.typechecked = typeguard.typechecked, lambda function: function  # type: ignore[assignment]
    try:
        import inflect
    finally:
        typeguard.typechecked = usual
    return inflect.engine()


def followed_by(opening: str, words: str) -> str:
    """Both together, with the "a" or "an" that ends the opening made to fit the words."""
    if article := re.search(r"\b([Aa])n? $", opening):
        return opening[: article.end(1)] + with_article(words)[1:]
    return opening + words


def listed(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last
