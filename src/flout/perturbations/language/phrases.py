"""Find the noun phrases of a question that a modifier can be attached to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from flout.english import AUXILIARIES, DEMONSTRATIVES, POSSESSIVES, followed_by, word_set
from flout.formats.answers import is_number, normalise
from flout.perturbations.language.nouns import Noun, look_up
from flout.perturbations.language.tagger import parser

DEFINITE = DEMONSTRATIVES | POSSESSIVES | {"the", "your", "'s"}
INDEFINITE = word_set("a an any some each both several")
COUNTING = frozenset({"many", "much"})
_CLASSES = word_set("kind kinds type types sort breed brand species style piece pieces")
_NOUNS_IN_ING = word_set(
    "setting gathering flooring lettering wording lighting clothing bedding railing "
    "topping seating covering dressing filling lining siding"
)
# Verbs that the tagger takes for nouns, in "Does the dog need a bath?".
_VERBS = word_set("need like look match show use work read say fit face point belong")


class Token(NamedTuple):
    word: str
    tag: str
    start: int
    end: int


@dataclass(frozen=True)
class Phrase:
    question: str
    tokens: tuple[Token, ...]
    """The whole question's."""
    first: int
    """The first token after the determiner."""
    last: int
    noun: Noun

    @property
    def kind(self) -> str:
        return self.noun.kind

    @property
    def text(self) -> str:
        return self.question[self.tokens[self.first].start : self.tokens[self.last].end]

    @property
    def before(self) -> str:
        return self.tokens[self.first - 1].word if self.first else ""

    @property
    def after(self) -> list[Token]:
        return [token for token in self.tokens[self.last + 1 :] if token.word not in "?.!"]

    @property
    def is_counted(self) -> bool:
        return self.before in COUNTING

    @property
    def rank(self) -> int:
        """How far a true modifier risks changing the answer: not for "the dog", much in a count."""
        if self.is_counted or self.is_class or self.possession:
            return 2
        return 0 if self.before in DEFINITE else 1

    @property
    def is_class(self) -> bool:
        """As in "What kind of dog"."""
        return self.before == "of" and self.tokens[self.first - 2].word in _CLASSES

    @property
    def possession(self) -> Sequence[Token]:
        """For the man of "the man's shirt", the shirt, if the question ends with it."""
        if self.before not in ("the", "this", "that") or (
            self.after[:1] and self.after[0].word != "'s"
        ):
            return ()
        owned = self.after[1:]
        return owned if all(map(_is_noun, owned)) and len(owned) <= 2 else ()

    @property
    def subject(self) -> str:
        """The phrase as a probe names it."""
        owner = self.tokens[self.first - 2].word + "'s " if self.before == "'s" else ""
        return f"the {owner}{self.text}"

    @property
    def verb(self) -> str:
        return "are" if self.noun.is_plural else "is"

    @property
    def takes_phrase(self) -> bool:
        """Whether words put right after it would read as being about it."""
        following = [token.word for token in self.after]
        if self.is_class or self.before == "'s":
            return False
        if following and self._is_inside_a_phrase(following):
            return False
        if len(following) <= 1 or self.possession or self._in_the_picture(following):
            return True
        return self.after[0].tag not in ("IN", "TO", "CC", "POS", "WDT", "WP") and (
            following[0] not in ("next", "closest", "nearest", "that")
        )

    def _is_inside_a_phrase(self, following: list[str]) -> bool:
        """The racket of "Is the man with the racket tall?"; the cup of "the cup the man holds"."""
        outer = self.tokens[max(self.first - 2, 0)]
        has_clause = following[0] == "the" and bool(AUXILIARIES.intersection(following))
        return has_clause or (outer.tag == "IN" and outer.word != "of" and not self.possession)

    @staticmethod
    def _in_the_picture(following: list[str]) -> bool:
        return bool(
            re.fullmatch(r"in (the|this) (picture|photo|image|scene|room)", " ".join(following))
        )

    def with_phrase(self, words: str) -> str:
        """A possessive turns round to make room: "the shirt of the man on the bench"."""
        end = self.tokens[self.last].end
        if owned := self.possession:
            start = self.tokens[self.first - 1].start
            return (
                f"{self.question[:start]}the {self.question[owned[0].start : owned[-1].end]} of "
                f"{self.question[start:end]} {words}{self.question[owned[-1].end :]}"
            )
        return f"{self.question[:end]} {words}{self.question[end:]}"

    def with_adjective(self, adjective: str, position: int) -> str:
        """Put the adjective before the token at `position`."""
        start = self.tokens[position].start
        return f"{followed_by(self.question[:start], adjective)} {self.question[start:]}"


def tokenise(text: str) -> tuple[Token, ...]:
    found = list(re.finditer(r"['\u2019]s\b|(?<=s)['\u2019](?!\w)|\w+(?:-\w+)*|[^\w\s]", text))
    words = ["'s" if match[0][0] in "'\u2019" else match[0].lower() for match in found]
    tags = [tag for _, tag in parser.find_tags(words)]
    return tuple(
        Token(word, "POS" if word == "'s" else tag, match.start(), match.end())
        for word, tag, match in zip(words, tags, found, strict=True)
    )


@lru_cache(4096)
def noun_phrases(question: str) -> tuple[Phrase, ...]:
    """The phrases that end in a known noun, the safest to modify first."""
    tokens = tokenise(question)
    phrases = []
    for last in range(1, len(tokens)):
        compound = look_up(f"{tokens[last - 1].word} {tokens[last].word}")
        noun = compound or look_up(tokens[last].word)
        if noun and _ends_phrase(tokens, last):
            first = _start(tokens, last - bool(compound), noun)
            if first is not None:
                phrases.append(Phrase(question, tokens, first, last, noun))
    return tuple(sorted(phrases, key=lambda phrase: phrase.rank))


def _is_noun(token: Token) -> bool:
    if token.word.endswith("ing") and not look_up(token.word):
        return token.word in _NOUNS_IN_ING
    return token.tag.startswith("NN") or (token.tag != "JJ" and look_up(token.word) is not None)


def _ends_phrase(tokens: tuple[Token, ...], last: int) -> bool:
    if tokens[last].tag == "JJ" and tokens[last - 1].word not in DEFINITE | INDEFINITE:
        return False  # "Is the cat orange?"
    following = tokens[last + 1 : last + 3]
    if not following:
        return True
    if following[0].word in _VERBS and {"do", "does", "did"} & {token.word for token in tokens}:
        return True
    if following[0].word in ("in", "on") or not _is_noun(following[0]):
        # "the orange folding chair", "the glass covered table"
        is_attribute = tokens[last].word in ("orange", "glass", "stone", "male", "female", "baby")
        return not (is_attribute and following[0].tag in ("JJ", "VBN", "CC"))
    return False


def _start(tokens: tuple[Token, ...], head: int, noun: Noun) -> int | None:
    """Walk left to the determiner. None if this is no phrase to modify, as in "What animal"."""
    first = head
    while first > 0:
        token = tokens[first - 1]
        if token.word in DEFINITE | INDEFINITE | COUNTING or is_number(normalise(token.word)):
            break
        if not _is_premodifier(tokens, first - 1):
            break
        first -= 1
    before = [token.word for token in tokens[:first]]
    nearest = before[-1] if before else ""
    if before[-2:] in (["what", "'s"], ["who", "'s"], ["where", "'s"]) or "or" in before[-2:]:
        return None
    if any(token.word == "or" for token in tokens[head + 1 : head + 3]):
        return None  # A modifier on one of two options would favour it.
    if nearest in DEFINITE | INDEFINITE | COUNTING or is_number(normalise(nearest)):
        return first
    is_bare = noun.is_plural or noun.kind in ("food", "ground")
    after_verb = nearest in AUXILIARIES | {"there", "see"} or nearest.endswith("ing")
    if nearest == "of":
        return first if is_bare or _CLASSES.intersection(before[-2:]) else None
    return first if is_bare and after_verb else None


def _is_premodifier(tokens: tuple[Token, ...], place: int) -> bool:
    token = tokens[place]
    if token.word in AUXILIARIES or token.word in ("there", "what", "which"):
        return False
    if token.tag in ("VBG", "VBN", "VBD") or token.word.endswith("ing"):
        # "a folding chair", but not "the man holding bananas"
        earlier = tokens[place - 1]
        return earlier.word in {"the", "a", "an", "'s"} or (earlier.tag == "JJ" and place > 2)
    if token.word in ("and", ","):  # "the black and white dog"
        return tokens[place - 1].tag == tokens[place + 1].tag == "JJ"
    return token.tag.startswith("JJ") or _is_noun(token)
