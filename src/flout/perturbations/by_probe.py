"""`rewrite: probe`, for small models: ask about one noun, and splice the reply in."""

from collections.abc import Sequence
from importlib import import_module

from flout import registry
from flout.models.model import Model
from flout.perturbations.types import Attempt, Outcome, Task

PROBES = True


def attempt(task: Task, earlier: Sequence[Outcome], model: Model) -> Attempt | None:
    modifier = import_module(registry.MODIFIERS[task.modifier])
    probes: list[Attempt] = modifier.probes(task.question, task.seed)
    if len(earlier) >= len(probes):
        return None
    probe = probes[len(earlier)]
    return Attempt(model.short_answer_prompt(probe.prompt), probe.read)
