"""The same question in other words, written without seeing the image."""

from typing import Any

import pandas as pd

from flout import schemas
from flout.models.ask import ask
from flout.models.model import Model
from flout.models.types import Reply, Request
from flout.perturbations.controls import table
from flout.perturbations.parsing import parse
from flout.perturbations.wellformed import OK, form_fault
from flout.prompts import render


def write(model: Model, sample: pd.DataFrame, template: str, attempts: int) -> pd.DataFrame:
    questions = [row.question for row in schemas.rows(sample)]
    rows: dict[str, dict[str, Any]] = {}
    waiting = list(dict.fromkeys(questions))
    for attempt in range(attempts):
        prompts = [
            render(
                template, "paraphrase", required={"question": one}, optional={"retry": attempt > 0}
            )
            for one in waiting
        ]
        replies = ask(model, [Request(prompt, None, None, attempt) for prompt in prompts])
        for question, reply in zip(waiting, replies, strict=True):
            rows[question] = _row(question, reply) | {"attempts": attempt + 1, "reply": reply.text}
        if not (waiting := [one for one in waiting if rows[one]["status"] != OK]):
            break
    return table(sample, map(rows.__getitem__, questions))


def _row(question: str, reply: Reply) -> dict[str, Any]:
    if reply.status != "ok" or reply.cut_off:
        return {"status": "truncated" if reply.cut_off else reply.status}
    if (draft := parse(reply.text, question)) is None:
        return {"status": "unusable_reply"}
    status = form_fault(question, draft.text) or OK
    return {"status": status, "modified_question": draft.text if status == OK else None}
