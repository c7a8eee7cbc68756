"""`rewrite: prompt`, the paper's way: the model writes the whole new question."""

from collections.abc import Sequence
from functools import partial

from flout.errors import ConfigError
from flout.models.model import Model
from flout.perturbations.parsing import parse
from flout.perturbations.types import Attempt, Outcome, Task
from flout.prompts import render

PROBES = False

# `reveals_answer` is worded so that it does not tell the generator what the answer is.
OBJECTIONS = {
    "unchanged": "it is the original",
    "several_questions": "it is more than one question",
    "changed_type": "it is another type of question",
    "lost_content": "it leaves out words of the original",
    "negated": "it adds or drops a negation",
    "nothing_added": "it adds no detail",
    "reveals_answer": "it hints at an answer",
    "describes_person": "it describes a person's skin, race or body",
}


def attempt(task: Task, earlier: Sequence[Outcome], model: Model) -> Attempt:
    """A retry says what was wrong, since a greedy model would only repeat itself."""
    if not model.pin.follows_instructions:
        raise ConfigError(
            f"models.{model.name}.rewrite: {model.config.id} only answers short questions, so it "
            "cannot follow a prompt. Set `rewrite: probe`."
        )
    tries = [
        f'"{outcome.draft.text}" ({OBJECTIONS[outcome.status]})'
        if outcome.draft
        else "a reply without a modified question"
        for outcome in earlier
    ]
    prompt = render(
        task.template,
        task.modifier,
        required={"question": task.question},
        optional={"earlier": tries},
    )
    return Attempt(prompt, partial(parse, original=task.question))
