"""A scene graph: the objects in one image, with their attributes and relations."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from flout import schemas
from flout.perturbations.graph import lexicon
from flout.perturbations.language.nouns import Noun

Fact = dict[str, str]
"""`{object, attribute}` or `{object, relation, target}`, in the graph's own ids and words."""


class Box(NamedTuple):
    """As shares of the image's width and height."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def area(self) -> float:
        return self.width * (self.bottom - self.top)

    def overlap(self, other: "Box") -> float:
        """The shared area, as a share of both together."""
        across, down = self.gaps(other)
        shared = across * down if max(across, down) < 0 else 0
        return shared and shared / (self.area + other.area - shared)

    def gaps(self, other: "Box") -> tuple[float, float]:
        """Across and down. A gap is negative where the two overlap."""
        return (
            max(self.left, other.left) - min(self.right, other.right),
            max(self.top, other.top) - min(self.bottom, other.bottom),
        )


@dataclass(frozen=True)
class Thing:
    id: str
    name: str
    box: Box
    attributes: tuple[str, ...]
    relations: tuple[tuple[str, str], ...]
    """Each relation's name, and the id of its target."""

    @property
    def noun(self) -> Noun | None:
        return lexicon.noun(self.name)

    @property
    def kind(self) -> str:
        return self.noun.kind if self.noun else ""

    @property
    def is_plural(self) -> bool:
        return bool(self.noun and self.noun.is_plural)

    def having(self, category: str) -> list[str]:
        return [one for one in self.attributes if lexicon.CATEGORY.get(one) == category]


class Scene:
    def __init__(self, graph: str) -> None:
        """From a row of `results/scenes/`."""
        self.things = {
            key: Thing(
                key,
                one["name"].lower(),
                Box(*one["box"]),
                tuple(dict.fromkeys(one["attributes"])),
                tuple(dict.fromkeys(map(tuple, one["relations"]))),
            )
            for key, one in sorted(json.loads(graph).items())
        }
        self._namesakes: dict[str, list[Thing]] = {}

    def called(self, name: str) -> list[Thing]:
        """All that someone could mean by the name."""
        if name not in self._namesakes:
            names, is_anyone = lexicon.names_like(name), name in ("person", "people")
            self._namesakes[name] = [
                one
                for one in self.things.values()
                if names & lexicon.own_names(one.name) or (is_anyone and one.kind == "person")
            ]
        return self._namesakes[name]

    def towards(self, thing: Thing) -> list[tuple[Thing, str]]:
        """The objects that have a relation to this one, each with its name."""
        return self._inbound.get(thing.id, [])

    @cached_property
    def _inbound(self) -> dict[str, list[tuple[Thing, str]]]:
        found = defaultdict(list)
        for one in self.things.values():
            for word, key in one.relations:
                found[key].append((one, word))
        return found

    def is_alone(self, thing: Thing) -> bool:
        return len(self.called(thing.name)) == 1


def with_scenes(sample: pd.DataFrame, scenes: pd.DataFrame) -> Iterator[tuple[Any, Scene | str]]:
    """Each question with its scene, or with why it has none. One scene is held at a time."""
    found = {row.image_id: row for row in schemas.rows(scenes)}
    last: tuple[str | None, Scene | str] = (None, "")
    for question in schemas.rows(sample.sort_values(["image_id", "question_id"])):
        if question.image_id != last[0]:
            row = found[question.image_id]
            last = question.image_id, Scene(row.graph) if pd.isna(row.fault) else row.fault
        yield question, last[1]
