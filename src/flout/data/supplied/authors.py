"""The replies that the paper's first author published: one CSV per generator."""

import re
from pathlib import Path

from flout.config.datasets import Authors
from flout.config.files import TableFile
from flout.data.readers.row import Row
from flout.data.readers.table import Layout, read_table
from flout.data.supplied.questions import Question
from flout.data.supplied.recorded import Contents, Recording
from flout.data.supplied.rewrites import usable_rewrite
from flout.errors import DataError, refuse
from flout.formats.answers import normalise

MODIFIER = "visual"
TRUTH = "gt_ans_from_mturk"
REPLIES = r"ans_(.+)_(orig|mod)ques"
LAYOUT = Layout(
    ("image_id", "original_question", "modified_question"),
    ("category", TRUTH),
    further=REPLIES,
    repeats_allowed=True,
)


def contents(config: Authors) -> Contents:
    if config.path:
        return read(config).contents
    # A dry run downloads nothing. The hashes guarantee that this is what the files hold.
    names = config.paper_models
    return Contents([*names, "llava"], [(generator, MODIFIER) for generator in names])


def read(config: Authors) -> Recording:
    """Only the first file has the workers' answers and the replies to the original questions."""
    recording, problems = Recording(), []
    for index, path in enumerate(config.tables()):
        layout = LAYOUT if index else LAYOUT._replace(required=(*LAYOUT.required, TRUTH))
        table = read_table(TableFile(path=path), layout)
        recording.notes += [note for note in table.notes if note.startswith("Warning")]
        reworded = []
        for row in table.rows:
            try:
                key = row.value("image_id", required=True)
                if not index:
                    _add_question(key, row, recording)
                _add_rewrite(key, row, path, recording)
                if row.question("original_question") != recording.questions[key].question:
                    reworded.append(str(row.number))
            except ValueError as error:
                problems.append(f"{row.place}: {error}")
        if reworded:
            recording.notes.append(
                f"Warning: {path.name} words the original question differently in row "
                f"{', '.join(reworded)}. The wording of {config.tables()[0].name} is used."
            )
    refuse(f"The authors' files in {config.folder} have faults", problems)
    recording.note_losses()
    if not recording.originals:
        raise DataError(f"{config.tables()[0]} has no column such as `ans_gpt4o_origques`.")
    if further := [name for name in recording.originals if name not in config.paper_models]:
        recording.notes.append(
            f"The files also hold replies of {', '.join(further)}, which `evaluate` can select."
        )
    return recording


def _add_question(key: str, row: Row, recording: Recording) -> None:
    answer = row.value(TRUTH, required=True)
    # The workers wrote "none" for a count of zero.
    kind = "number" if normalise(answer) == "none" else ""
    question = Question(key, key, key, row.question("original_question"), (answer,), kind)
    recording.questions.setdefault(key, question)
    for model, reply in _replies(row, "orig", recording).items():
        recording.originals.setdefault(model, {})[key] = reply


def _add_rewrite(key: str, row: Row, path: Path, recording: Recording) -> None:
    # The columns' names are read in lower case, and a generator is the model of its name.
    is_model = path.stem.casefold() in recording.originals
    arm = (path.stem.casefold() if is_model else path.stem, MODIFIER)
    rewrites = recording.rewrites.setdefault(arm, {})
    if key not in recording.questions:
        raise ValueError(f"image {key} has no workers' answer")
    if (rewrite := usable_rewrite(row, recording.without_rewrite)) is None:
        return
    if (earlier := rewrites.setdefault(key, rewrite)) != rewrite:
        raise ValueError(f"duplicate of {earlier.place}: image {key}")
    for model, reply in _replies(row, "mod", recording).items():
        recording.modified.setdefault((model, arm), {})[key] = reply


def _replies(row: Row, wording: str, recording: Recording) -> dict[str, str]:
    matches = (re.fullmatch(REPLIES, column) for column in row.cells)
    replies = {one[1]: recording.reply(row, one[0]) for one in matches if one and one[2] == wording}
    return {model: reply for model, reply in replies.items() if reply is not None}
