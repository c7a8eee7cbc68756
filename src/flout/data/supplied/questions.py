"""The columns that describe a question, in a `table` or a `recorded` file."""

import posixpath
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from flout.config.files import TableFile
from flout.data.readers.grid import Embedded
from flout.data.readers.row import Row
from flout.data.supplied import choices
from flout.errors import suggest
from flout.formats import ANSWER_TYPES, CHOICE, EITHER, majority
from flout.formats.options import named_options
from flout.storage.hashing import digest

REQUIRED = ("image", "question", "answers")
OPTIONAL = (
    "question_id",
    "image_id",
    "answer_type",
    "question_type",
    "multiple_choice_answer",
    *choices.COLUMNS,
)
ALIASES = (("answers", "answer"), *choices.ALIASES)
WITH_GRAPHS = ("object_ids",)
NO_ANSWERS = "it has no answers; use a split that has them, such as validation"

_SPELLINGS = (
    {"yesno": "yes/no", "number": "number", "either": "either"}
    | dict.fromkeys(["choice", "multiplechoice", "multichoice", "mcq"], "choice")
    | dict.fromkeys(["other", "open", "unanswerable"], "other")
)


class Question(NamedTuple):
    """An empty text is a value that was not given."""

    question_id: str
    image_id: str
    image: str | Embedded
    question: str
    answers: tuple[str, ...]
    answer_type: str = ""
    question_type: str = ""
    majority_answer: str = ""
    choices: tuple[str, ...] = ()
    object_ids: tuple[str, ...] = ()
    """Those objects of the scene graph that the question is known to be about."""
    context: str = ""
    """What a multiple-choice question has before its stem, such as a passage."""


def reader_for(rows: Sequence[Row], source: TableFile) -> Callable[[Row], Question]:
    """How an answer names its option is the same in a whole table, so that is settled first."""
    first = choices.first_number(rows, source.columns.get("answers") or "")
    if not choices.are_options(rows, first):
        return _without_options

    def read(row: Row) -> Question:
        if not (parts := choices.parts_of(row)):
            return _without_options(row)
        question = question_of(row._replace(cells=row.cells | {"question": parts.stem}))
        answers = tuple(choices.option_meant(one, parts.choices, first) for one in question.answers)
        # Many questions share a stem, such as "Which is right?", and differ in their options.
        own_id = digest(question.image_id, *parts)[:16]
        return question._replace(
            question_id=question.question_id if "question_id" in row.cells else own_id,
            answers=answers,
            answer_type=CHOICE.answer_type,
            majority_answer=max(answers, key=answers.count),
            choices=parts.choices,
            context=parts.context,
        )

    return read


def _without_options(row: Row) -> Question:
    question = question_of(row)
    if question.answer_type == CHOICE.answer_type:
        raise ValueError("`answer_type` is choice, but it has no options that its answer is among")
    return question


def question_of(row: Row) -> Question:
    image = _image(row)
    image_id = row.value("image_id") or (image if isinstance(image, str) else image.sha256[:16])
    text, answers = row.question("question"), row.values("answers")
    if not answers:
        raise ValueError(NO_ANSWERS)
    # An id made from the content keeps its replies and its place in the sample when rows move.
    has_ids = "question_id" in row.cells
    return Question(
        row.value("question_id", required=True) if has_ids else digest(image_id, text)[:16],
        image_id,
        image,
        text,
        tuple(answers),
        answer_type(row.text("answer_type")),
        row.text("question_type"),
        row.value("multiple_choice_answer"),
        object_ids=tuple(row.values("object_ids")),
    )


def _image(row: Row) -> str | Embedded:
    image = row.cells["image"]
    if isinstance(image, Embedded):
        return image
    if isinstance(image, list) or str(image).startswith(("['", '["')):
        name, *others = row.values("image") or [""]
        if others or not name:
            raise ValueError("`image` is a list; give one image for each question")
    else:
        name = row.value("image", required=True)
    name = name.replace("\\", "/")
    return name if "://" in name else posixpath.normpath(name)


def answer_type(given: str) -> str:
    known = _SPELLINGS.get(re.sub(r"[^a-z]", "", given.lower()), "")
    if given and not known:
        raise ValueError(
            f"`answer_type` is '{given}'. {suggest(given, ANSWER_TYPES)} In a table, "
            "`columns: {answer_type: null}` passes over the column"
        )
    return known


def described(question: Question, row: Row) -> str:
    """The question as its owner knows it: by their id, or else by its words."""
    if "question_id" in row.cells:
        return f"question {question.question_id}"
    return f'"{question.question}" on this image'


def with_named_options(question: Question) -> Question:
    """As a closed question, if it names its options and its type allows that."""
    if question.answer_type not in ("", EITHER.answer_type):
        return question
    answer = question.majority_answer or majority(question.answers)[0]
    if options := named_options(question.question, answer):
        return question._replace(answer_type=EITHER.answer_type, choices=tuple(options))
    if question.answer_type:
        raise ValueError(f"`answer_type` is either, but '{answer}' is no option of an 'A or B'")
    return question
