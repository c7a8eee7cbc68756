"""Which words of a rewrite its original lacks."""

import re
from difflib import SequenceMatcher

_WORD = re.compile(r"[\w'\u2019-]+")


def added_words(original: str, modified: str) -> list[re.Match[str]]:
    after = list(_WORD.finditer(modified))
    folded = _folded(_WORD.findall(original)), _folded([word[0] for word in after])
    return [
        word
        for change, _, _, start, end in SequenceMatcher(None, *folded, autojunk=False).get_opcodes()
        if change in ("insert", "replace")
        for word in after[start:end]
    ]


def added_text(original: str, modified: str) -> str:
    return " ".join(word[0] for word in added_words(original, modified))


def _folded(words: list[str]) -> list[str]:
    return ["a" if word.lower() == "an" else word.lower() for word in words]
