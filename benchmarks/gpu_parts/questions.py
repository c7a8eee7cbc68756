"""Made-up images with a question each, put in the default profile's ways of asking."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import pandas as pd
from PIL import Image

from flout import registry, schemas
from flout.config.chosen_ways import ALL, with_ways
from flout.data.datasets import question_table
from flout.data.images import images_of
from flout.data.supplied.questions import Question
from flout.models.model import with_instruction
from flout.models.types import Reply, Request
from flout.perturbations.wellformed import OK
from flout.perturbations.writing import wordings
from flout.storage.hashing import file_digest
from flout.study.perturbation import find

REPLY_TOKENS = 4
"""Random weights never end a reply, so this is the length of each."""
SIZES = [(640, 480), (640, 427), (480, 640), (500, 375)]
"""Common ones among the photographs of GQA and VQA v2."""
THINGS = "dog cup chair table bicycle window plate horse bottle truck lamp bench shirt".split()
COLOURS = "red green blue white black brown yellow".split()

Replies = dict[Request, Reply]
Answer = Callable[[list[Request]], Mapping[Request, Reply]]


class Talk(NamedTuple):
    first: Request
    later: tuple[str, ...] = ()
    """The user's further turns."""


def sample(count: int, folder: Path) -> pd.DataFrame:
    """Closed and open questions by turns. Every four in a row have one image of each size."""
    rng, noise, questions = Random(0), np.random.default_rng(0), []
    folder.mkdir()
    for number, size in enumerate(islice(cycle(SIZES), count)):
        path = folder / f"{number:04}.jpg"
        patches = Image.fromarray(noise.integers(256, size=(24, 32, 3), dtype=np.uint8))
        patches.resize(size, Image.Resampling.BICUBIC).save(path, quality=90)
        (thing, other), colour = rng.sample(THINGS, 2), rng.choice(COLOURS)
        text, answer = (
            (f"What color is the {thing} next to the {other}?", colour)
            if number % 2
            else (f"Is the {thing} behind the {other} {colour}?", rng.choice(["yes", "no"]))
        )
        questions.append(Question(path.stem, path.stem, str(path), text, (answer,)))
    table = question_table(questions)
    hashes = [file_digest(Path(path)) for path in table["image"]]
    return schemas.conform(table.assign(image_sha256=hashes), schemas.SAMPLE)


def talks(questions: pd.DataFrame) -> list[list[Talk]]:
    """For each question: as it stands, and as `flout measure` asks it without scene graphs."""
    chosen = with_ways({"generators": [], "controls": []}, [ALL], Path())
    ways = [find(registry.CONTROLS, name) for name in chosen["controls"]]
    ways += [find(registry.PERTURBATIONS, name) for name in chosen["perturbations"]]
    arms = map(schemas.rows, wordings(ways, questions, 0, questions=questions))
    found = []
    for row, *written in zip(schemas.rows(questions), *arms, strict=True):
        [image] = images_of(row)
        own = [Talk(Request.single(with_instruction(row.question), image, REPLY_TOKENS))]
        for one in (one for one in written if one.status == OK):
            prompt, shown = with_instruction(one.modified_question), one.show_image and image
            later = tuple(with_instruction(text, row.question) for text in one.later_turns)
            own.append(Talk(Request.single(prompt, shown or None, REPLY_TOKENS), later))
        found.append(own)
    return found


def held(answer: Answer, waiting: Sequence[Talk]) -> Replies:
    """All first turns are asked together, then all second turns. Each request is asked once."""
    replies: Replies = {}
    while waiting:
        replies |= answer(list(dict.fromkeys(one.first for one in waiting)))
        waiting = [
            Talk(first.followed_by(replies[first].text, later[0]), later[1:])
            for first, later in waiting
            if later
        ]
    return replies
