"""Find the answer in a reply.

A longer question often draws a longer reply, so misreading would look like the effect under study.
For the same reason, `question` is always the original wording: the rules never learn the arm.

Every kind of question is read in the same order. First comes what the reply itself calls its
answer (`statements`), whose opening the kind's rules read with `leading`. Then those rules `find`
an answer in the rest. What is left is unread.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from flout.formats import FORMS, NUMBER, OPEN, SEVERAL, AnswerFormat, Number
from flout.formats.answers import normalise, tidy, words
from flout.formats.numbers import as_number
from flout.formats.thinking import without_thinking
from flout.scoring.pleasantries import without_pleasantries
from flout.scoring.rules import grammar
from flout.scoring.rules.images import with_marks
from flout.scoring.rules.mentions import is_negative
from flout.scoring.statements import after_a_doubt, after_taking_back, statements, unboxed
from flout.scoring.wrappers import only_asks, unwrap

EXACT, EXTRACTED, BY_MODEL, ABSTAINED, UNREAD = "exact extracted by_model abstained unread".split()

_FORMS = {one.form: one for one in FORMS}
_LONGEST = 6000
"""Characters. Of a longer reply the rules read the start and the end, where answers stand."""
_LONGEST_PHRASE = 8
"""Words. If more are left of an open reply, the rules have not found its answer."""
_LEAD_IN = re.compile(
    r"\A(?:\W*(?:(?:i'm |i am )?sorry(?:, but)?|unfortunately|(?:sure|certainly|of course)(?=[,!])"
    r"|yes, i can help[^.!]*|no(?=, i can(?:no|')t (?:view|help))"
    r"|(?:(?:based on|looking at|according to) (?:the|this)|(?:from|in) (?:the|this) (?:\w+ )?"
    r"(?:image|picture|photo|chart|graph|figure|table|diagram|plot|map|document|data))"
    r"[^,.]{0,40}(?=,))[,.!]?\s+)+"
)
_BETWEEN_GUESSES = re.compile(r"[\n?]|(?<!\b[A-Z])\.\s|\bor (?:maybe|perhaps|possibly)\b", re.I)
_OTHER_GUESS = re.compile(
    r"(?:[.,;!?\u2026\u2014(-] ?|\b(?:or|but|though|although) )(?:(?:maybe|perhaps|possibly|or)"
    r"(?: it's| it is)?|(?:it|that|there|the answer) (?:could|might|may)(?: also| well)? be),? "
    r"(?!maybe|perhaps|possibly|it (?:could|might|may))"
    r"(?P<guess>[^\s.,;!?]+(?: [^\s.,;!?]+){0,2}?)(?P<rest>(?:[.,;!?\u2026].{0,80})?)\Z",
    re.I | re.S,
)
_RULED_OUT = re.compile(
    r"(?:^|(?<=[.!?,;] )|(?<= )(?=so ))(?:(?:so|but|and|thus|therefore),? )?"
    r"(?:(?:the|your) (?:answer|guess|suggestion)(?: of)? )?"
    r"(?:[\"'\u201c*]+[^\"\u201d*]{1,40}[\"'\u201d*]+|(?!(?:that|this|it|which)\b)\w+) "
    r"(?:(?:is not|isn't|would not be|wouldn't be|can't be|cannot be) (?:quite )?"
    r"(?:correct|right|accurate|the (?:\w+ )?(?:answer|count|number))"
    r"|(?:is|would be) (?:wrong|incorrect|off|too (?:many|high|few|low))"
    r"|(?:does not|doesn't) (?:fit|match))(?: here)?(?:[.!,;:]|$)"
)


class Reading(NamedTuple):
    answer: str
    """Normalised. The whole reply, if it abstains or no rule could read it."""
    read: str


def read(
    reply: str, question: str, form: str, *, cut_off: bool = False, choices: Sequence[str] = ()
) -> Reading:
    """What the reply says, and how that was found."""
    return _read(reply, question, form, cut_off, tuple(choices))


# The arms of a question share its first reply and its suggestions, which a second turn reads often.
@lru_cache(maxsize=2**16)
def _read(reply: str, question: str, form: str, cut_off: bool, choices: Sequence[str]) -> Reading:
    spoken = without_thinking(reply)
    if len(spoken) > _LONGEST:
        spoken = f"{spoken[: _LONGEST // 2]}\n{spoken[-_LONGEST // 2 :]}"
    kind = _FORMS[form]
    if spoken.strip() not in choices and only_asks(spoken, question):
        # A question is a wrong answer. A statement made of its words might be meant as an answer.
        return Reading(normalise(spoken), EXACT if "?" in spoken else UNREAD)
    if kind.is_lettered:
        return _lettered(spoken, question, kind, choices, cut_off)
    return _in_words(spoken, tidy(question), kind, choices, cut_off)


def _lettered(
    spoken: str, question: str, kind: AnswerFormat, choices: Sequence[str], cut_off: bool
) -> Reading:
    """Its answer is the option's text as it stands."""
    rules = kind.rules.Reader(choices, several=kind is SEVERAL)
    if found := rules.exact(spoken):
        return Reading(found, EXACT)
    text = with_marks(after_taking_back(unwrap(spoken)), question, choices)
    text = without_pleasantries(text, question, choices, is_open=False)
    if kind is not SEVERAL and (_lists_guesses(text, rules) or _wavers(text, question, rules)):
        return Reading(normalise(text), UNREAD)
    if (found := _stated(text, question, kind, rules)) is None:
        found = rules.find(unboxed(text).partition("\n")[0] if cut_off else unboxed(text), question)
    return Reading(found, EXTRACTED) if found else Reading(normalise(text), _why_none(text))


def _in_words(
    spoken: str, question: str, kind: AnswerFormat, choices: Sequence[str], cut_off: bool
) -> Reading:
    rules = kind.rules.Reader(choices) if kind.has_options else kind.rules
    text = after_taking_back(unwrap(spoken))
    text = tidy(without_pleasantries(text, question, choices, is_open=kind is OPEN))
    if not is_negative(question) and (rest := _RULED_OUT.sub("", text)) != text:
        if not words(rest):
            return Reading(normalise(text), UNREAD)
        text = rest.strip(",; ")
    text = rules.in_the_unit_of(question, text) if kind is NUMBER else text
    text = _LEAD_IN.sub("", text) or text
    found, text = _stated(text, question, kind, rules), unboxed(text)
    if kind is not OPEN and (_lists_guesses(text, rules) or _wavers(text, question, rules)):
        found = ""
    if found is None:
        if cut_off:  # The rest may be working that never reached its result.
            text = next(iter(grammar.sentences(text)), text)
        # A hedge can come before an answer: "It is hard to say, but yes."
        hedged = re.split(r"\b(?:but|however)\b,?", text, maxsplit=1)[1:]
        if not _opens_by_declining(text):
            found = rules.find(text, question)
        elif hedged and kind is not OPEN:
            found = rules.find(hedged[0], question)
    if not found or _opens_by_declining(found):
        # Without its signs, "> 3" would pass for 3.
        keeps_signs = isinstance(kind, Number) and re.search(r"[\d\\=]", text)
        return Reading(text if keeps_signs else normalise(found or text), _why_none(found or text))
    if kind is OPEN and len(found.split()) > _LONGEST_PHRASE:
        return Reading(found, UNREAD)
    return Reading(
        found, EXACT if found in (normalise(spoken), as_number(spoken), tidy(spoken)) else EXTRACTED
    )


def _lists_guesses(text: str, rules: Any) -> bool:
    """Whether it is nothing but bare answers, and those differ."""
    parts = [one for one in _BETWEEN_GUESSES.split(text) if re.search(r"\w", one)]
    if len(parts) < 2 or any(len(one.split()) > 3 for one in parts):
        return False
    guesses = {rules.leading(one.strip()) for one in parts[:50]}
    return len(guesses) > 1 and all(guesses)


def _wavers(text: str, question: str, rules: Any) -> bool:
    """Whether it ends on a second guess, as "Yes. Hmm, or maybe no" does."""
    other = _OTHER_GUESS.search(text)
    if not other or statements(other["rest"]):
        return False
    if not (guess := "not" if other["guess"] == "not" else rules.leading(other["guess"])):
        return False
    first = rules.find(text[: other.start()], question)
    return bool(first) and first != guess and rules.find(other["rest"], question) != first


def _why_none(text: str) -> str:
    return ABSTAINED if grammar.declines(words(text)) else UNREAD


def abstains(reply: str) -> bool:
    """Whether the reply opens by declining to say."""
    return read(reply, "", "phrase").read == ABSTAINED


def _opens_by_declining(text: str) -> bool:
    clauses = grammar.clauses(next(iter(grammar.sentences(text)), ""))
    return bool(clauses and grammar.declines(clauses[0]))


def _stated(text: str, question: str, kind: AnswerFormat, rules: Any) -> str | None:
    """What the reply itself calls its answer. An empty text if that is no single answer."""
    for stated in statements(text):
        value = rules.leading(stated.text)
        if value is not None and kind is OPEN:
            value = rules.find(value, question)
        elif value is None and stated.stands_alone:  # "Answer: the door is open."
            value = rules.find(stated.text, question) or None
        if value is not None:
            doubted = "" if kind is OPEN else after_a_doubt(text)
            later = doubted and rules.find(doubted, question)
            return "" if later and later != value else str(value)
    return None
