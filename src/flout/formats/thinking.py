"""A reasoning model's thinking, which is no part of its reply."""

import re

_NAME = "(?:think|thinking|thought|seed:think)"
_OPENING = re.compile(
    rf"<{_NAME}>|\u25c1think\u25b7|\[THINK\]|<\|begin_of_thought\|>|<\|START_THINKING\|>"
    r"|<\|channel\|>\s*analysis(?:\s*<\|message\|>)?|<\|channel>(?:\s*thought)?",
    re.I,
)
_CLOSING = re.compile(
    rf"</{_NAME}>|\u25c1/think\u25b7|\[/THINK\]|<\|end_of_thought\|>|<\|END_THINKING\|>"
    r"|<\|channel\|>\s*final\s*<\|message\|>|<channel\|>",
    re.I,
)
_ANSWER = re.compile(r"<answer>.*?</answer>", re.I | re.S)
_MUSING = re.compile(
    r"\W*(?:(?:okay|ok|alright|hmm+|so|well|got it|first)[,.!]+ )*"
    r"(?:let me|let's|let us|i need to|we need to|i'll|i will|the user"
    r"|to (?:determine|answer|find))\b|\W*(?:okay|alright|hmm+), so\b",
    re.I,
)


def without_thinking(text: str) -> str:
    """What follows the thinking. A chat template may have written the opening tag itself."""
    rest = _CLOSING.split(text)[-1]
    if opening := _OPENING.search(rest):
        # Some models forget to close their thinking, and still mark their answer.
        marked = _ANSWER.search(rest, opening.end())
        rest = marked[0] if marked else rest[: opening.start()]
    return text if rest == text else rest.strip()


def has_unfinished_thinking(text: str) -> bool:
    return bool(_OPENING.search(_CLOSING.split(text)[-1]))


def has_closing(text: str) -> bool:
    return bool(_CLOSING.search(text))


def ends_in_opening(prompt: str) -> bool:
    return has_unfinished_thinking(prompt) and not _OPENING.split(prompt)[-1].strip()


def ends_in_closing(prompt: str) -> bool:
    return has_closing(prompt) and not _CLOSING.split(prompt)[-1].strip()


def is_tag(token: str) -> bool:
    """Whether one token of a vocabulary opens thinking, or the channel in which it comes."""
    return token == "<|channel|>" or bool(_OPENING.fullmatch(token))


def opens_like_thinking(text: str) -> bool:
    """For a reply that was cut off, whose thinking may have neither of its tags."""
    return bool(_MUSING.match(text.replace("\u2019", "'")))
