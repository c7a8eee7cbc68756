"""A model that takes no time, so that a study's time is all flout's own."""

import zlib

CLOSED = ("is ", "are ", "do ", "does ")
OPEN = ["left", "right", "man", "The table.", "white", "It is a chair."]


def answer(prompt, image):
    """The reply follows from the prompt alone."""
    is_closed = any(part.startswith(CLOSED) for part in prompt.lower().split(". "))
    replies = ["Yes.", "No"] if is_closed else OPEN
    return replies[zlib.crc32(prompt.encode()) % len(replies)]


def chat(messages):
    """The same, for a study with second turns."""
    texts = [one for turn in messages for one in turn["content"] if isinstance(one, str)]
    return answer(" ".join(texts), None)
