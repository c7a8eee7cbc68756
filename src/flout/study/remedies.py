"""Each model of a study under each of its remedies. Such a trial is scored as a model is."""

from typing import NamedTuple

from flout.config.remedies import Remedy
from flout.config.schema import Config
from flout.study.names import path_safe

ALL = "all"
"""In `remedies.csv`: the ways of asking that should leave the answer alone, pooled."""


class Trial(NamedTuple):
    model: str
    """As the user named it."""
    remedy: Remedy


def trial_name(model: str, remedy: Remedy) -> str:
    """`model` is path-safe."""
    return f"{model}+remedy+{path_safe(remedy.name)}"


def trials(config: Config) -> dict[str, Trial]:
    """By path-safe name, which no model can have. One with a remedy in place gets no other."""
    return {
        trial_name(path_safe(model), remedy): Trial(model, remedy)
        for model in config.evaluate
        for remedy in config.remedies
        if not config.models[model].answer.remedy
    }
