"""Reading a count, a measure or a time out of a reply."""

import re
from itertools import pairwise, takewhile
from typing import NamedTuple

from flout.formats.answers import is_number, words
from flout.scoring.rules import english
from flout.scoring.rules.english import AUXILIARIES, COPULAS, PREPOSITIONS

_LIST_MARK = re.compile(r"^[ \t*]*(?:step )?\d+[.):][ \t*]+(?=\S)|\bstep \d+\b", re.M)
_CODE = re.compile(r"```.*?```", re.S)
_NO_COUNT = re.compile(
    r"\b(?:the|this|that|each|every|which|another|other|no|first|last|at least) one\b(?![ -]h)"
    r"|\ban? \S+ one\b|\bone (?=might|may|can|could|would|another|by one)"
    r"|\b(?:not|rather than|instead of) (?:\d+|one|two|three|four|five|six|seven|eight|nine|ten)\b"
    r"|\b(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten)-(?!hundred|thousand)[a-z]+\b(?= )"
)
_VAGUE = re.compile(r"\d (?:or|to) -?\d|between \d+ and \d|\b(?:more|less|fewer) than \d")
_SPAN = re.compile(r"\d ?[-\u2013] ?\d+\b(?!.*=)|\d/\d(?!.*=)")
_TOTAL = re.compile(r"\b(?:total|totaling|altogether|all together)\b|\bin all\b(?! (?!there)\w)")
_ENDS_PHRASE = AUXILIARIES | PREPOSITIONS | {"and"}
_NOTHING = frozenset(["none", "nobody", "nothing"])


class _Mention(NamedTuple):
    value: str | None
    """None where the sentence has several numbers, or a range."""
    relevance: int
    """How many of the question's words the sentence has."""
    concludes: bool


def leading(text: str) -> str | None:
    """The number that the text opens with, unless a sum or a range follows."""
    first = next(iter(english.sentences(_plain(text))), "")
    said = words(first.rpartition("=")[2])
    while said[:1] and said[0] in ("about", "approximately", "roughly", "exactly", "there", "are"):
        said = said[1:]
    if said[:1] == ["none"]:
        return "0"
    if not said or not is_number(said[0]) or _is_vague(first):
        return None
    return said[0]


def find(text: str, question: str) -> str | None:
    text = _CODE.sub(" ", text) if text.count("\n") > 2 else text
    if len(_LIST_MARK.findall(text)) > 1:
        text = _LIST_MARK.sub("- ", text)
    parts = english.sentences(_plain(text))
    asked = _Question(question)
    mentions = [mention for one in parts if (mention := _mention(one, asked))]
    if not mentions:
        # The answer may be the very number that the question has.
        numbers = set(filter(is_number, words(_plain(text))))
        return numbers.pop() if len(numbers) == 1 and len(parts) == 1 else None
    if final := [one for one in mentions if one.concludes]:
        return final[-1].value
    opens = _mention(parts[0], asked) is not None and not parts[0].startswith(("-", "* "))
    if opens and len(words(parts[0])) <= 2:
        return mentions[0].value
    most = max(one.relevance for one in mentions)
    best = [one for one in mentions if one.relevance == most]
    if len({one.value for one in best}) == 1 or (opens and best[0] is mentions[0]):
        return best[0].value
    return None


class _Question:
    def __init__(self, text: str) -> None:
        said = words(text)
        self.pairs = set(pairwise(said))
        asking = next((one for one in reversed(english.sentences(text)) if "how" in one), text)
        self.topic = set(english.content(words(asking))) - set(map(english.stem, PREPOSITIONS))
        after = said[said.index("many") + 1 :] if "many" in said else []
        noun = takewhile(lambda one: one not in _ENDS_PHRASE, after)
        self.counted = set(english.content(list(noun)))


def _plain(text: str) -> str:
    text = re.sub(r"\bhalf a dozen\b", "6", text)
    text = re.sub(r"\b(?:a|one) dozen\b|^\W*dozen\b", "12", text)
    text = re.sub(r"\btwo dozen\b", "24", re.sub(r"\b(?:a|one) single\b", "1", text))
    return _NO_COUNT.sub(lambda found: "nobody" if found[0] == "no one" else "some", text)


def _is_vague(sentence: str) -> bool:
    return bool(_VAGUE.search(" ".join(words(sentence))) or _SPAN.search(sentence))


def _mention(sentence: str, asked: _Question) -> _Mention | None:
    """What a sentence says the number is, if it names any."""
    turns = [*english.CONCLUDING.finditer(sentence)]
    ending = sentence[turns[-1].start() :] if turns else sentence
    if not (values := _values(ending, asked)):
        ending, turns, values = sentence, [], _values(sentence, asked)
    if not values:
        return None
    said = english.content(words(ending))
    relevance = len(asked.topic & set(said))
    is_total = bool(_TOTAL.search(ending)) and not asked.topic & {"left", "remain", "each"}
    is_result = bool(turns) and (2 * relevance >= len(asked.topic) or len(said) <= 4)
    return _Mention(values[0] if len(set(values)) == 1 else None, relevance, is_total or is_result)


def _values(sentence: str, asked: _Question) -> list[str | None]:
    """The numbers that can be the answer, narrowed down as far as the wording allows."""
    if "=" in sentence and (result := leading(sentence.rpartition("=")[2])):
        return [result]
    if total := re.search(r"\b(?:total of|totaling|total is|total:) (.*)", sentence):
        sentence = total[1] if leading(total[1]) else sentence
    found: list[tuple[str, bool, bool]] = []
    for said in english.clauses(sentence):
        for place, word in enumerate(said):
            before, after = said[:place], said[place + 1 :]
            value = "0" if _means_zero(word, before, after, asked) else word
            phrase = takewhile(lambda one: one not in _ENDS_PHRASE, after[:4])
            counts = bool(asked.counted & set(map(english.stem, phrase)))
            if is_number(value) and not _is_echo(word, before, after, asked, counts=counts):
                found.append((value, counts, bool(set(before[-2:]) & COPULAS)))
    if found and _is_vague(sentence) and not asked.pairs & _comparisons(sentence):
        return [None]
    for narrower in ([one for one in found if one[1]], [one for one in found if one[2]]):
        if narrower:
            return [value for value, *_ in narrower]
    return [value for value, *_ in found]


def _comparisons(sentence: str) -> set[tuple[str, str]]:
    """Such as "than 5", which is no hedge where the question has it too."""
    return {pair for pair in pairwise(words(sentence)) if is_number(pair[1])}


def _means_zero(word: str, before: list[str], after: list[str], asked: _Question) -> bool:
    if word in _NOTHING:
        return not after or after[0] in AUXILIARIES | PREPOSITIONS | {"of", "visible"}
    names_them = bool(asked.counted & set(map(english.stem, after[:3])))
    if word == "no":
        return names_them or (bool(after) and before[-2:] in (["there", "are"], ["there", "is"]))
    return word == "any" and bool(set(before) & english.NEGATIONS) and (names_them or not after)


def _is_echo(
    word: str, before: list[str], after: list[str], asked: _Question, *, counts: bool
) -> bool:
    """Whether the number only says which things are meant, as a question or a modifier does."""
    if before[-1:] == ["the"] or (before[-1:] == ["than"] and ("than", word) in asked.pairs):
        return True
    if after and (word, after[0]) in asked.pairs and after[0] not in english.OPENERS:
        return not counts
    # "At platform 9" and "near two forks" are places.
    opened = [n for n, one in enumerate(before) if one in PREPOSITIONS - {"around", "at", "with"}]
    opened += [n for n, one in enumerate(before[:-1]) if one == "at"]
    return (
        bool(opened) and not counts and len(before) - max(opened) <= 2 and "is" not in before[-1:]
    )
