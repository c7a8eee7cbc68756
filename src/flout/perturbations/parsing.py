"""Read a rewritten question out of whatever a model sends."""

import json
import re
from collections.abc import Iterator
from typing import Any

from flout.formats.answers import words
from flout.perturbations.types import Draft

_QUESTION = r"(?:modified|rewritten|revised|new)[ _](?:question|version)(?:s|\(s\))?(?: \d)?"
_CATEGORY = (
    r"(?:(?:visual|relational)[ _](?:attribute|modifier)s?|attribute|modifier|relation)"
    r"(?:[ _](?:category|type))?|categor(?:y|ies)"
)
_OTHER = r"original(?: question)?|answer|explanation|reason(?:ing)?|note"
_LABEL = re.compile(
    rf"\b(?:(?P<question>{_QUESTION})|(?P<category>{_CATEGORY})|{_OTHER})"
    r"\s*(?:\[list\])?['\"]?\s*:",
    re.IGNORECASE,
)
_PAIRS = {"[": "]", "(": ")", "{": "}", '"': '"', "'": "'", "\u201c": "\u201d", "\u2018": "\u2019"}
_CHAT = re.compile(
    r"(would|do) you (like|want|need) (me|another|more|any)|(can|could) you (please|provide|share)"
    r"|(shall|should|can|may) i (help|try|write)|is there anything else|how can i help",
    re.IGNORECASE,
)


def parse(reply: str, original: str) -> Draft | None:
    """The first rewrite in the reply, or None if it holds no question."""
    text = re.sub(r"<think>.*?(</think>|$)", "", reply, flags=re.DOTALL)
    fields = list(_json_fields(text))
    if not any(kind == "question" for kind, _ in fields):
        marks = [mark for mark in ("*", "`", "__") if mark not in original]
        fields = list(_labelled_fields(re.sub("|".join(map(re.escape, marks)) or "$^", "", text)))
    candidates = [
        question
        for wanted in ("question", "unlabelled")
        for kind, value in fields
        if kind == wanted
        for question in _questions(value, labelled=kind == "question", original=original)
    ]
    if not candidates:
        return None
    changed = [one for one in candidates if words(one) != words(original)]
    category = next((_category(value) for kind, value in fields if kind == "category"), None)
    return Draft((changed or candidates)[0], category)


def _json_fields(text: str) -> Iterator[tuple[str, str]]:
    for start in re.finditer(r"[{\[]", text):
        try:
            content, _ = json.JSONDecoder().raw_decode(text, start.start())
        except (ValueError, RecursionError):
            continue
        yield from _walk(content, "")
        return


def _walk(content: Any, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(content, dict):
        for inner, value in content.items():
            yield from _walk(value, inner.lower())
    elif isinstance(content, list):
        for value in content:
            yield from _walk(value, key)
    elif isinstance(content, str) and "original" not in key:
        if re.search("categor|type|attribute|modifier|relation", key):
            yield "category", content
        elif re.search("question|modified|rewrit", key):
            yield "question", content


def _labelled_fields(text: str) -> Iterator[tuple[str, str]]:
    """Each label's line (or the next, if that is empty), and all that stands under no label."""
    kind, position = "unlabelled", 0
    for label in [*_LABEL.finditer(text), None]:
        value = text[position : label.start() if label else None].strip()
        if kind != "unlabelled":
            line, _, value = value.lstrip("[ \n").partition("\n")
            if kind == "other":  # "Original: Is it? -> Is it now?"
                value = line.partition("?")[2] + "\n" + value
            yield kind, line
        yield "unlabelled", value
        if label:
            kind, position = label.lastgroup or "other", label.end()


def _questions(text: str, *, labelled: bool, original: str) -> Iterator[str]:
    for line in text.splitlines():
        line = re.sub(r"^\s*(?:[-\u2022>#\u2192]+|\d+[.)]\s)\s*", "", line)
        end = _end_of_question(line, original)
        if end:
            line = line[:end] if labelled else _without_preamble(line[:end], original)
        question = _unwrap(line)
        if (end or labelled) and len(words(question)) > 1 and not _CHAT.match(question):
            yield question


def _end_of_question(line: str, original: str) -> int | None:
    ends = [mark.end() for mark in re.finditer(r"\?", line)][: max(1, original.count("?"))]
    return ends[-1] if ends else None


def _without_preamble(line: str, original: str) -> str:
    """`Sure! Here it is: "Is ...?`. A mark that the original has belongs to the question."""
    breaks = [mark for mark in (": ", "! ", ". ") if mark not in original]
    return re.split("|".join(map(re.escape, breaks)) or "$^", line)[-1]


def _unwrap(text: str) -> str:
    text = text.strip(" ,")
    while text[:1] in _PAIRS:
        text = text[1:].removesuffix(_PAIRS[text[0]]).strip()
    # Models mark what they added with brackets, too.
    return " ".join(re.sub(r"[\[\]]", "", text).split())


def _category(text: str) -> str | None:
    label = _unwrap(text.strip(" .}-\u2022")).strip("\"' .").lower()
    return (label if "(" in label else label.rstrip(")")) or None
