"""Real questions on real photographs, each in several wordings, as a study would ask them."""

import argparse
import os
import tempfile
from contextlib import chdir
from functools import cache
from pathlib import Path

import pandas as pd

from contenders.worker import Asked, Setup
from flout import Workspace, schemas
from flout.answering.predictions import Arms
from flout.config.chosen_ways import ALL, with_ways
from flout.config.loading import load
from flout.config.models import LocalModel
from flout.data import datasets
from flout.data.images import ImageRef
from flout.models.model import Model, backend_module
from flout.models.types import Request
from flout.perturbations.wellformed import OK
from flout.runner.estimate.dry_run import DryRun
from flout.runner.launch import planned
from flout.storage.hashing import file_digest
from flout.study import arm_name

DEFAULTS = Path(__file__).resolve().parents[1] / "config.yaml"
VQA_HELP = "a folder with VQA v2's val2014 files; without it, the demo's questions"
# The original, three visual and three relational rewrites, and four more like the controls.
FORMS = [
    "{start} the {rest}?",
    "{start} the small {rest}?",
    "{start} the {rest} near the middle?",
    "{start} the brown {rest}?",
    "{start} the {rest} in front of the wall?",
    "{start} the large white {rest}?",
    "{start} the {rest} on the left?",
    "By the way, {start} the {rest}?",
    "{start} the purple {rest}?",
    "Could you tell me: {start} the {rest}?",
    "{start} the {rest} under the bridge?",
]


def parser(description: str) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--vqa", type=Path, help=VQA_HELP)
    options.add_argument("--model", default="smolvlm-256m", help="config.yaml's, or a folder")
    return options


@cache
def model(name: str) -> Model:
    catalogue = load(DEFAULTS, [], Path.cwd()).models
    entry = catalogue.get(name) or LocalModel(backend="transformers", id=name)
    return Model(name, entry, backend_module(entry.backend).pin(entry), Workspace())


def setup(
    name: str, dtype: str = "float32", tiling: bool = False, threads: int | None = None
) -> Setup:
    folder, max_tokens = str(model(name).pin.folder), model(name).config.answer.max_tokens
    return Setup(folder, dtype, tiling, max_tokens, threads or os.cpu_count())


def questions(vqa: Path | None) -> pd.DataFrame:
    """One for each photograph, in a seeded order."""
    settings = {"kind": "vqav2", "path": str(vqa.absolute())} if vqa else {"kind": "demo"}
    module, config = datasets.from_settings(settings)
    table = module.load(config)
    table = table[table["question"].str.contains(" the ")].sample(frac=1, random_state=0)
    return table.drop_duplicates("image")


def wordings(question: str, count: int) -> list[str]:
    start, _, rest = question.rstrip("?").partition(" the ")
    return [form.format(start=start, rest=rest) for form in FORMS[:count]]


def asked(table: pd.DataFrame, name: str, count: int) -> Asked:
    """An image's path and a prompt for the named model, for each wording."""
    return [
        (row.image, model(name).answer_prompt(wording))
        for row in table.itertuples()
        for wording in wordings(row.question, count)
    ]


def profile(questions: pd.DataFrame) -> tuple[pd.DataFrame, Arms]:
    """The sample, and the wordings that `flout measure` gives it, whichever model answers."""
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        directory, path = Path(scratch), f"{scratch}/questions.csv"
        answers = questions["majority_answers"].str[0]
        questions[["image", "question"]].assign(answer=answers).to_csv(path, index=False)
        keys = {"dataset": {"kind": "table", "path": path}, "generators": [], "controls": []}
        keys = with_ways(keys | {"evaluate": ["blip"]}, [ALL], directory)
        plan = planned(load(DEFAULTS, [keys], directory), directory).plan
        inputs, dry_run = plan.producer("results/shards/blip/0.parquet").inputs, DryRun(plan)
        dry_run.run([inputs["sample"], *inputs["rewrites"].values()])
    arms = {arm_name(*arm): dry_run.files[path] for arm, path in inputs["rewrites"].items()}
    return dry_run.files[inputs["sample"]], arms


def in_the_profile(table: pd.DataFrame, name: str) -> list[Asked]:
    """For each question and way of asking: the image's path or none, and the user's turns."""
    (sample, arms), prompt = profile(table), model(name).answer_prompt
    rows = {one.question_id: one for one in schemas.rows(sample)}
    talks = {one.image: [(one.image, prompt(one.question))] for one in rows.values()}
    for one in schemas.rows(pd.concat(arms.values()).query(f"status == '{OK}'")):
        image, first = rows[one.question_id].image, one.modified_question
        turns = (prompt(text, first) for text in (first, *one.later_turns))
        talks[image].append((image if one.show_image else "", *turns))
    return [talks[path] for path in table["image"]]


def requests(asked: Asked, max_tokens: int | None) -> list[Request]:
    paths = {path for path, *_ in asked} - {""}
    shown, found = {path: ImageRef(path, file_digest(Path(path))) for path in paths}, []
    for path, first, *later in asked:
        request = Request.single(first, shown.get(path), max_tokens)
        for reply, text in zip(later[::2], later[1::2], strict=True):
            request = request.followed_by(reply, text)
        found.append(request)
    return found
