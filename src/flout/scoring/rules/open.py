"""Reading the answer to an open question out of a sentence."""

import re

from flout.formats.answers import normalise, words
from flout.scoring.rules import english
from flout.scoring.rules.english import CONTRACTED, COPULAS, OPENERS, PREPOSITIONS

_VERBS = COPULAS | set("shows contains depicts features holds says reads".split())
_ASIDE = re.compile(r", (?:which|who|as|but|though|although|with|likely|because)\b.*| because\b.*")
_PADDING = re.compile(r"\b(?:appears|appear|seems|seem) to be\b|\blooks like\b")


def leading(text: str) -> str | None:
    """What follows "the answer is", unless that is talk about the answer."""
    first = _ASIDE.sub("", next(iter(english.sentences(text)), ""))
    if re.match(r"\W*(?:based|because|not|different|unclear|likely to|let me|as follows)\b", first):
        return None
    return first or None


def find(text: str, question: str) -> str:
    first = next(iter(english.sentences(text)), text)
    asked = words(question)
    emphasised = [
        one for one in re.findall(r"\*\*(.+?)\*\*", first) if set(words(one)) - set(asked)
    ]
    if len(emphasised) == 1 and not emphasised[0].endswith(":"):
        first = emphasised[0]
    said = english.without_the_picture(words(_PADDING.sub("is", _ASIDE.sub("", first))))
    return normalise(" ".join(_from_statement(said, asked) or said) or text)


def _from_statement(said: list[str], asked: list[str]) -> list[str]:
    """The part of a statement that the question did not supply."""
    topic = set(english.content(asked)) - set(map(english.stem, PREPOSITIONS))
    verbs = [
        place
        for place, word in enumerate(said)
        if place
        and word in _VERBS
        and (place == 1 or said[place - 1] not in ("that", "which", "who"))
    ]
    if len(said) > 1 and said[0] in CONTRACTED:
        subject, rest = [], said[1:]
    elif verbs and said[0] in OPENERS:
        subject, rest = said[: verbs[0]], said[verbs[0] + 1 :]
    else:
        return []
    named, told = (set(english.content(part)) for part in (subject, rest))
    # "A dog is on the boat" answers "Who is on the boat?" with its subject.
    if named and not named & topic and told & topic and rest[0] not in english.DETERMINERS:
        return _without_places(subject)
    rest = _after_the_question(rest, asked)
    new = [place for place, word in enumerate(rest) if word not in {*asked, *OPENERS}]
    return _without_places(rest[new[0] :] if new else rest)


def _after_the_question(said: list[str], asked: list[str]) -> list[str]:
    """Where the question ends in "lying on" or "holding", the answer comes after those words."""
    ending = asked[-2:] if asked[-1:] and asked[-1] in PREPOSITIONS else asked[-1:]
    if not ending or not ending[0].endswith("ing"):
        return said
    for place in range(len(said) - len(ending)):
        if said[place : place + len(ending)] == ending:
            return said[place + len(ending) :]
    return said


def _without_places(said: list[str]) -> list[str]:
    """Toast "on the plate" is toast, whichever wording of the question brought up the plate."""
    for place, word in enumerate(said[1:-1], start=1):
        following = said[place + 1]
        if word in PREPOSITIONS and following in {*english.DETERMINERS, "to", "front", "top"}:
            is_head = said[place - 1] not in PREPOSITIONS and not said[place - 1].endswith("ing")
            if is_head:
                return said[:place]
    return said
