"""Read a judge's score out of its reply."""

import re
from collections.abc import Iterable

_VALUE = r"(-?\d+(?:[.,]\d+)?)\s*((?:/|out of)\s*\d+|(?:-|\u2013|to|or)\s*\d+|%)?"
_SCALE = re.compile(r"\(?\b(?:1\s*(?:-|\u2013|to)|between 1 and)\s*10\b\)?")
_LABELLED = re.compile(rf"\b(?:score|rating|similarity)\s*(?::|=|\bis\b|\bof\b):?[\s\[]*{_VALUE}")
_OUT_OF_TEN = re.compile(r"(?<![\w.,-])(\d+(?:[.,]\d+)?)\s*((?:/|out of)\s*10\b)")
_ALONE = re.compile(rf"\A[\s\[]*{_VALUE}[\s\].]*(?:\n|\Z)")


def read_score(reply: str, judged: Iterable[str] = ()) -> int | None:
    """A whole number from 1 to 10. None if there is none, or if the reply gives several.

    `judged` are the texts under judgement. A score in an echo of them is not the judge's.
    """
    text = re.sub(r"<think>.*?(</think>|$)", "", reply.lower(), flags=re.DOTALL)
    for echo in (one.lower().strip() for one in judged):
        if _LABELLED.search(_plain(echo)) or _OUT_OF_TEN.search(echo):
            text = text.replace(echo, " ", 1)
    text = re.sub(r"""["'](score|rating)["']\s*:\s*["']?(\d+)["']?""", r"\1: \2", text)
    if not re.fullmatch(r'\s*"[^"]*"\s*', text):
        text = re.sub(r'"[^"\n]*"|\u201c[^\u201d\n]*\u201d', " ", text)
    text = _plain(text)
    found = _LABELLED.findall(text) or _OUT_OF_TEN.findall(text) or _ALONE.findall(text)
    scores = {_score(*match) for match in found}
    return scores.pop() if len(scores) == 1 else None


def _plain(text: str) -> str:
    return _SCALE.sub(" ", re.sub(r'[*_`#"]', "", text))


def _score(value: str, tail: str) -> int | None:
    number = float(value.replace(",", "."))
    on_our_scale = not tail or re.fullmatch(r"(/|out of)\s*10", tail)
    return int(number) if on_our_scale and number.is_integer() and 1 <= number <= 10 else None
