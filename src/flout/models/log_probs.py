"""What is kept of a model's probabilities for the first token of its answer."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from flout.formats.thinking import without_thinking

TOP = 20
"""The most tokens that servers list."""
FLOOR = ""
"""The key of the least likely token that was listed. One that was not is less likely still."""

_ANSWER = re.compile(r"yes|no|[a-z]")
_SPACE = re.compile(r"[\s\u0120\u010a\u2581]")
"""With the marks that tokenizers write for it."""
_END_TOKEN = re.compile(r"<[^<>]+>")


def answer_start(tokens: Sequence[str], text: str, *, has_thought: bool) -> int | None:
    """Which token begins the answer in `text`; None if that is not sure.

    Some servers list the tokens of the thinking too, even if they keep it out of the text.
    """
    spoken = without_thinking(text)
    answer, pieces = _SPACE.sub("", spoken), [_SPACE.sub("", token) for token in tokens]
    while pieces and (not pieces[-1] or _END_TOKEN.fullmatch(pieces[-1])):
        pieces.pop()
    joined = "".join(pieces)
    if joined.endswith(answer):
        offset = len(joined) - len(answer)
    elif has_thought or spoken != text or without_thinking(joined) != joined:
        return None
    else:  # Tokens need not add up to the text: one may hold half of a character.
        offset = 0
    starts = accumulate(map(len, pieces), initial=0)
    for index, (piece, start) in enumerate(zip(pieces, starts, strict=False)):
        if piece and start == offset:
            return index if answer.startswith(piece) else None
    return None


def of_answers(top: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Those of yes, no and single letters, each summed over its spellings."""
    # Some servers write -9999 for a token that has no chance.
    listed = [(token, value) for token, value in top if -700 < value < 1]
    found: dict[str, float] = defaultdict(float)
    for token, value in listed:
        # A tokenizer's mark for a leading space may be left in.
        if _ANSWER.fullmatch(word := token.strip(" \t\n.(*\u0120\u2581").lower()):
            found[word] += math.exp(value)
    if not found or len(listed) < 2:
        return {}
    kept = {word: math.log(chance) for word, chance in found.items()}
    kept[FLOOR] = min(value for _, value in listed)
    return {word: round(value, 4) for word, value in kept.items()}
