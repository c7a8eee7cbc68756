"""Find the answer in a wordy reply.

A longer question often draws a longer reply. Without extraction, that alone would look like the
effect under study. `question` is the wording that was asked, so that its echo can be set aside.
"""

import re
from itertools import pairwise
from typing import Literal

from flout.answers import ARTICLES, is_number, normalise, tidy, words

Form = Literal["yes/no", "number", "phrase"]

_ABSTENTION = re.compile(
    r"\b(unknown|unclear|unsure|uncertain|unanswerable|no idea|no clue|no way (to|of)"
    r"|not (\w+ly )?(sure|certain|known)|(dont|do not) know|not enough information"
    r"|(cant|cannot|can not|unable to|impossible to|not possible to|hard to|difficult to)"
    r" (be )?(\w+ly )?(tell|say|know|determine|determined|answer|answered|help|assist))\b|^n a$"
)
_LEAD_IN = re.compile(
    r"^(?:.*?\b(?:answer|response)[\s*_]*(?::|is\b:?)|assistant:"
    r"|(?:based on|looking at|according to|from|in) (?:the|this) (?:image|picture|photo)\w*,)",
    re.DOTALL,
)
_CLAUSE_END = r"[.!?;,:](?!\d)|\n|\s-+\s|[\u2013\u2014(]"
_YES = {"yes", "yeah", "yep"}
_NO = {"no", "nope"}
_COPULAS = {"is", "are", "was", "were"}
_AUXILIARIES = _COPULAS | {"do", "does", "did", "has", "have", "can", "could", "will", "would"}
_NEGATED = {f"{verb}nt" for verb in _AUXILIARIES} | {"not", "no", "cant", "cannot", "wont", "never"}
_CONTRACTED = {"its", "theres", "thats", "hes", "shes", "theyre"}
_PRONOUNS = {"it", "there", "this", "that", "these", "those", "he", "she", "they", "i", "you"}
_OPENERS = _PRONOUNS | ARTICLES | _CONTRACTED | {"his", "her", "their"}
_GRAMMAR = _OPENERS | _AUXILIARIES | {"any", "some"}
_PICTURE = re.compile(r" in (the|this) (image|picture|photo|photograph|scene)$")


def abstains(reply: str) -> bool:
    """Whether the reply opens by declining to say."""
    clauses = _clauses(_body(reply))
    if clauses[:1] in ([["im", "sorry"]], [["sorry"]]):
        clauses = clauses[1:]
    return bool(clauses and _ABSTENTION.search(" ".join(clauses[0])))


def extract(reply: str, question: str, form: Form) -> str:
    """The reply's answer, normalised; the whole reply if it holds none of that form."""
    body = _body(reply)
    find = {"yes/no": _yes_or_no, "number": _number, "phrase": _phrase}[form]
    found = None if abstains(reply) else find(body, words(question))
    return found or normalise(body)


def _body(reply: str) -> str:
    text = tidy(reply)
    return _LEAD_IN.sub("", text).strip() or text


def _clauses(text: str) -> list[list[str]]:
    return [found for clause in re.split(_CLAUSE_END, text) if (found := words(clause))]


def _yes_or_no(text: str, asked: list[str]) -> str | None:
    clauses = _clauses(re.sub(r", (so|thus|therefore) ", ", ", text))
    if not clauses or re.search(r"\b(yes (and |or )?no|no (and |or )?yes)\b", " ".join(clauses[0])):
        return None
    alone = {"yes" if one[0] in _YES else "no" for one in clauses if set(one) <= _YES | _NO}
    if len(alone) == 1:
        return alone.pop()
    first = clauses[0]
    if first[0] in _YES:
        return "yes"
    if first[0] in _NO or first[0] in ("nobody", "none"):
        return "no"
    # A statement answers the question only if it repeats it ("The door is not open."), or
    # says nothing else ("It is not.").
    said, wanted = _gist(first), _gist(asked)
    is_statement = first[0] in _OPENERS and bool(
        set(first) & (_AUXILIARIES | _NEGATED | _CONTRACTED)
    )
    if not is_statement or set(asked) & _NEGATED or (said and not _repeats(said, wanted)):
        return None
    return "no" if set(first) & _NEGATED else "yes"


def _gist(clause: list[str]) -> list[str]:
    text = _PICTURE.sub("", " ".join(clause))
    return [word.removesuffix("s") for word in text.split() if word not in _GRAMMAR | _NEGATED]


def _repeats(said: list[str], wanted: list[str]) -> bool:
    """Nothing was added, and the question's last word is there; a modifier may be left out."""
    return set(wanted) <= set(said) or (set(said) <= set(wanted) and wanted[-1] in said)


def _number(text: str, asked: list[str]) -> str | None:
    said = words(_first_sentence(text))
    if re.search(r"\d (or|to) \d|between \d+ and \d", " ".join(said)):
        return None
    if re.search(r"^\W*\d+ ?- ?\d+\W*$", text):
        return None
    places = [place for place, word in enumerate(said) if is_number(word)]
    echoed = set(pairwise(asked))
    own = [place for place in places if tuple(said[place : place + 2]) not in echoed]
    if own:
        return said[own[0]]
    if set(said) & {"none", "nobody", "nothing"} or ("no" in said and len(said) > 1):
        return "0"
    return said[places[0]] if places else None


def _first_sentence(text: str) -> str:
    sentences = re.split(r"(?<!\b\w)(?<!\bst)(?<!\bmr)(?<!\bdr)[.!?]\s|(?<=\d)\.\s|\n", text)
    return next((sentence for sentence in sentences if words(sentence)), text)


def _phrase(text: str, asked: list[str]) -> str | None:
    said = _PICTURE.sub("", " ".join(words(_first_sentence(text)))).split()
    verb = next((i for i, word in enumerate(said) if word in _COPULAS), None)
    if len(said) > 1 and said[0] in _CONTRACTED:
        subject, rest = [], said[1:]
    elif verb and said[0] in _OPENERS:
        subject, rest = said[:verb], said[verb + 1 :]
    else:
        return normalise(" ".join(said))
    for part in (rest, subject):
        new = [place for place, word in enumerate(part) if word not in {*asked, *_OPENERS}]
        if new:
            return normalise(" ".join(part[new[0] :]))
    return normalise(" ".join(rest))
