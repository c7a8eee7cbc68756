"""One to five true modifiers on the same questions, each dose adding to the one before."""

from collections.abc import Callable
from random import Random

import pandas as pd

from flout.perturbations.controls import filler
from flout.perturbations.graph.details import Detail, Relation
from flout.perturbations.graph.writing import Row, Subject, preferred, write_arms
from flout.perturbations.wellformed import OK
from flout.study.names import DOSES, dose_arm, filler_arm

TRIES = 12
MOST_RELATIONS = 3
"""A longer chain is no longer a question that anyone would ask."""


def doses(sample: pd.DataFrame, scenes: pd.DataFrame, seed: int) -> dict[str, pd.DataFrame]:
    names = [name(dose) for name in (dose_arm, filler_arm) for dose in DOSES]

    def write(subject: Subject, rng: Callable[[str], Random]) -> dict[str, Row]:
        chosen = _chosen(subject, rng("dose"))
        if len(chosen) < len(DOSES):
            return {name: {"status": subject.doubt or "too_few_facts"} for name in names}
        rows, turn = {}, rng("filler").randrange(2**32)
        for dose in DOSES:
            rows[dose_arm(dose)] = row = subject.row(chosen[:dose])
            added = filler.words(len(row["added_text"].split()), turn)
            text = filler.before(subject.question.question, added)
            rows[filler_arm(dose)] = {"modified_question": text, "added_text": added}
        return rows

    return write_arms(sample, scenes, seed, write, names)


def _chosen(subject: Subject, rng: Random) -> list[Detail]:
    """Where one order of the facts leads nowhere, another may."""
    found: list[Detail] = [*subject.visual(), *subject.relational()]
    tries = (_in_one_order(subject, found, rng) for _ in range(TRIES))
    return next((one for one in tries if len(one) == len(DOSES) and _is_sound(subject, one)), [])


def _is_sound(subject: Subject, chosen: list[Detail]) -> bool:
    return all(subject.row(chosen[:dose])["status"] == OK for dose in reversed(DOSES))


def _in_one_order(subject: Subject, found: list[Detail], rng: Random) -> list[Detail]:
    """An object that a relation brings in can be described in turn."""
    chosen: list[Detail] = []
    waiting = found
    while waiting and len(chosen) < len(DOSES):
        detail, *waiting = preferred(waiting, rng)
        if _can_join(detail, chosen):
            chosen.append(detail)
            if isinstance(detail, Relation):
                waiting += subject.attributes(detail.target)
    return chosen


def _can_join(detail: Detail, chosen: list[Detail]) -> bool:
    if not isinstance(detail, Relation):
        return True
    earlier = [one for one in chosen if isinstance(one, Relation)]
    return len(earlier) < MOST_RELATIONS and not any(
        one.thing is not detail.thing
        or one.target.name == detail.target.name
        or (one.is_turned and detail.is_turned and one.word != detail.word)
        for one in earlier
    )
