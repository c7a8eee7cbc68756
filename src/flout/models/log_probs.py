"""What is kept of a model's probabilities for the first token of its reply."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable

TOP = 20
"""The most tokens that servers list."""
FLOOR = ""
"""The key of the least likely token that was listed. One that was not is less likely still."""

_ANSWER = re.compile(r"yes|no|[a-z]")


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
