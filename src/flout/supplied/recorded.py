"""Pairs of answers that were gathered elsewhere."""

from dataclasses import dataclass, field
from typing import NamedTuple

from flout.config.datasets import Recorded
from flout.errors import refuse
from flout.readers.row import Row
from flout.readers.table import Layout, read_table
from flout.supplied import questions
from flout.supplied.questions import Question
from flout.supplied.rewrites import Rewrite, rewrite_of

PAIR = ("model", "generator", "modifier", "modified_question", "original_answer", "modified_answer")
LAYOUT = Layout((*questions.REQUIRED, *PAIR), (*questions.OPTIONAL, "category"))

ArmLabel = tuple[str, str]
"""A generator and a modifier, as the user named them."""


class Contents(NamedTuple):
    models: list[str]
    arms: list[ArmLabel]


@dataclass
class Recording:
    """The innermost keys are question ids."""

    questions: dict[str, Question] = field(default_factory=dict)
    rewrites: dict[ArmLabel, dict[str, Rewrite]] = field(default_factory=dict)
    originals: dict[str, dict[str, str]] = field(default_factory=dict)
    """Each model's replies to the original questions."""
    modified: dict[tuple[str, ArmLabel], dict[str, str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def contents(self) -> Contents:
        return Contents(list(self.originals), list(self.rewrites))


def read(config: Recorded) -> Recording:
    table = read_table(config, LAYOUT)
    recording, problems = Recording(notes=table.notes), []
    first: dict[tuple[object, ...], Row] = {}
    for row in table.rows:
        try:
            problems += [f"{row.place}: {problem}" for problem in _add(row, recording, first)]
        except ValueError as error:
            problems.append(f"{row.place}: {error}")
    refuse(f"{config.path} has faults", problems)
    return recording


def contents(config: Recorded) -> Contents:
    return read(config).contents


def _add(row: Row, recording: Recording, first: dict[tuple[object, ...], Row]) -> list[str]:
    """Add a row, and say how it contradicts earlier ones. `first` has where each fact came from."""
    question, rewrite = questions.question_of(row), rewrite_of(row)
    model, generator, modifier = (row.text(name, required=True) for name in PAIR[:3])
    original, modified = row.value("original_answer"), row.value("modified_answer")
    key, arm, name = question.question_id, (generator, modifier), questions.described(question, row)
    problems = []

    def source(*fact: object) -> Row:
        return first.setdefault((key, *fact), row)

    earlier = source()
    if (known := recording.questions.setdefault(key, question)) != question:
        differing = [f for f, a, b in zip(Question._fields, known, question, strict=True) if a != b]
        problems.append(f"{name} is also in {earlier.place}, with another `{differing[-1]}`")
    earlier = source("rewrite", arm)
    if recording.rewrites.setdefault(arm, {}).setdefault(key, rewrite).text != rewrite.text:
        problems.append(
            f"{generator}/{modifier} has another `modified_question` for {name} in {earlier.place}"
        )
    if (earlier := source("pair", model, arm)) is not row:
        problems.append(
            f"duplicate of {earlier.place}: {name}, model {model}, arm {generator}/{modifier}"
        )
    recording.modified.setdefault((model, arm), {})[key] = modified
    # The original answer may be filled in once and left blank in the model's other rows.
    originals = recording.originals.setdefault(model, {})
    originals[key] = originals.get(key) or original
    if original and (earlier := source("original", model)) and originals[key] != original:
        problems.append(
            f"{model} has two different original answers to {name}: '{original}' here and "
            f"'{originals[key]}' in {earlier.place}"
        )
    return problems
