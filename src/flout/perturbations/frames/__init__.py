"""The sentences that a way of asking puts around a question. Each version has a file."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

from flout import formats, limits
from flout.config.frames import LATEST
from flout.storage.own_yaml import own_yaml
from flout.study.perturbation import Wording

QUESTION = "{question}"
IMAGE_MARK = re.compile(r"<(image \d+)>")
_SLOT = re.compile(r"\{(question|answer)\}")


@cache
def _added_in(version: int) -> dict[str, list[str]]:
    return dict(own_yaml((files(__package__) / f"{version}.yaml").read_bytes()))


def frames_of(way: str, version: int | Mapping[str, list[str]]) -> list[str]:
    """The newest up to that version. A way that came later has the frames that it came with.

    Training gives frames of its own in place of a version.
    """
    if isinstance(version, Mapping):
        return version[way]
    versions = [*range(version, 0, -1), *range(version + 1, LATEST + 1)]
    return next(_added_in(one)[way] for one in versions if way in _added_in(one))


def has_options_below(row: Any) -> bool:
    return formats.FORMATS[row.answer_type].is_lettered


def ending_in_the_question(frames: Sequence[str]) -> list[str]:
    return [one for one in frames if one.endswith(QUESTION)]


def fitting(frames: Sequence[str], row: Any) -> Sequence[str]:
    """Words may follow only a plain question: not one with options, nor a sentence to complete."""
    is_plain = row.question.endswith(formats.QUESTION_MARKS) and not {"\n", '"'} & set(row.question)
    return frames if is_plain and not has_options_below(row) else ending_in_the_question(frames)


def filled(frame: str, question: str, answer: str = "") -> str:
    """In one pass, so that braces in a question or an answer stay as they are."""
    # A frame that quotes a note has quotation marks around the answer already.
    if frame.partition("{answer}")[0].count('"') % 2:
        answer = answer.replace('"', "'")
    return _SLOT.sub(lambda slot: question if slot[1] == "question" else answer, frame)


def framed(frame: str, *turns: str, answer: str = "", suggested: str | None = None) -> Wording:
    """With the last turn put in the frame."""
    text = filled(frame, turns[-1], answer)
    if len(text) > limits.PROMPT_LENGTH:
        return Wording(passed_over="too_long")
    added = " ".join(filled(frame, "", answer).replace('""', "").split()).removesuffix(".")
    return Wording([*turns[:-1], text], suggested=suggested, added_text=added, frame=frame)


def introduced(frame: str, question: str) -> str:
    """After "Are you sure?", a statement to be judged would pass for the user's own claim."""
    is_announced = frame.endswith(f": {QUESTION}")
    if is_announced or any(mark in question for mark in formats.QUESTION_MARKS):
        return question
    return f"The question is:\n{question}"


def in_first_turn(
    way: str, version: int, row: Any, rng: Random, answer: str = "", suggested: str | None = None
) -> Wording:
    frame = rng.choice(fitting(frames_of(way, version), row))
    return framed(frame, introduced(frame, row.question), answer=answer, suggested=suggested)


def in_second_turn(
    way: str, version: int, row: Any, rng: Random, answer: str = "", suggested: str | None = None
) -> Wording:
    """The first turn is the question as it was, so its stored reply serves."""
    frame = rng.choice(frames_of(way, version))
    # The images were shown in the first turn, and are only referred to now.
    repeated = introduced(frame, IMAGE_MARK.sub(r"\1", row.question))
    return framed(frame, row.question, repeated, answer=answer, suggested=suggested)
