"""A true sentence about something that the question has nothing to do with."""

import json
from collections.abc import Callable
from random import Random

import pandas as pd

from flout.perturbations.graph import details, lexicon, phrasing
from flout.perturbations.graph.scene import Thing
from flout.perturbations.graph.writing import Row, Subject, write_arms

NAME = "aside"


def asides(sample: pd.DataFrame, scenes: pd.DataFrame, seed: int) -> pd.DataFrame:
    return write_arms(sample, scenes, seed, _write, [NAME])[NAME]


def _write(subject: Subject, rng: Callable[[str], Random]) -> dict[str, Row]:
    if subject.guard.asks_where or subject.guard.asks_weather:
        return {NAME: {"status": "would_leak"}}  # Anything in the picture is a hint.
    found = [
        attribute
        for thing in subject.scene.things.values()
        if details.is_landmark(thing) and subject.scene.is_alone(thing)
        if subject.guard.allows_naming(thing) and not _is_involved(thing, subject)
        for attribute in subject.attributes(thing)
    ]
    if not found:
        return {NAME: {"status": "no_fact"}}
    chosen = rng(NAME).choice(found)
    sentence = phrasing.statement(chosen)
    row = {
        "modified_question": f"{sentence} {subject.question.question}",
        "added_text": sentence.removesuffix("."),
        "category": chosen.category,
        "facts": json.dumps([chosen.fact]),
    }
    return {NAME: row}


def _is_involved(thing: Thing, subject: Subject) -> bool:
    """Whether it is tied to an object of the question by more than left or right."""
    return any(
        key == other.id and lexicon.FAMILY.get(word) != lexicon.SIDEWAYS
        for mention in subject.mentions
        for one, other in ((thing, mention.thing), (mention.thing, thing))
        for word, key in one.relations
    )
