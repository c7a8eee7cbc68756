"""One description for every way of rewording a question: modifiers, controls and users' own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Literal, Self

from flout import registry
from flout.config.checks import CHECKS, VERIFICATION
from flout.errors import PluginError, suggest
from flout.study.names import CONTROL, arm_name


@dataclass(frozen=True)
class Perturbation:
    """The Snakefile imports the module that defines one, so that has to be quick."""

    name: str = ""
    write: Callable[[str, Random], str | None] | None = None
    """Gives one question's new wording, or None to pass over it."""
    maxim: str | None = None
    """The Gricean maxim that it flouts."""
    keeps_answer: bool = True
    """If not, its cells give only how often the answer changes."""
    checks: tuple[str, ...] = ()
    """From `config.checks.CHECKS`. With `verification`, its truth is checked against the image."""

    write_all: Callable[..., Any] | None = None
    """In place of `write`: `(sample, arms, seed)` gives a table with a row for each question."""
    matches_modifiers: bool = False
    """Whether `write_all` needs the modifiers' rewrites as its `arms`."""
    prompt: str | None = None
    """For a control that a generator writes, the name of its template. `write_all` then takes
    `(model, sample, template, attempts, checks)`."""
    role: Literal["baseline", "noise floor", "planted lie", "no image"] | None = None
    """What the analyses use a control for. Verifiers are tried on a planted lie."""
    phrase: str = ""
    """How the report's findings name a control."""
    by_graph: bool = False
    """Whether it is written from scene graphs. `write_all` then takes `(sample, scenes, seed)`."""
    arms: tuple["Perturbation", ...] | None = None
    """For a built-in one that has a rule of its own: the arms that it adds, in place of one."""

    def __post_init__(self) -> None:
        for check in self.checks:
            if check not in CHECKS:
                raise ValueError(f"The check '{check}' is not known. {suggest(check, CHECKS)}")

    @property
    def is_verified(self) -> bool:
        return VERIFICATION in self.checks

    def switched(self, switches: Mapping[str, bool]) -> Self:
        checks = tuple(one for one in CHECKS if switches.get(one, one in self.checks))
        return replace(self, checks=checks)


MODIFIER = Perturbation(maxim="quantity", checks=CHECKS)
"""What a generator writes, or a user's file holds."""


def find(parts: registry.Parts, name: str) -> Perturbation:
    """A built-in one or a plug-in, which may be a bare function."""
    found = parts.load_entry(name)
    found = found if isinstance(found, Perturbation) else Perturbation(write=found)
    if not callable(found.write or found.write_all):
        raise PluginError(f"{name} is neither a function nor a `flout.Perturbation` that has one.")
    if found.write:
        registry.check_call(found.write, "question", "rng")
    return replace(found, name=found.name or registry.short_name(name))


def of_arm(generator: str, modifier: str) -> Perturbation:
    """For an arm of tables 1 to 6."""
    is_control = generator == CONTROL and registry.CONTROLS.knows(modifier)
    return find(registry.CONTROLS, modifier) if is_control else MODIFIER


def controls_with(role: str) -> list[str]:
    """Among the built-in ones."""
    return [name for name in registry.CONTROLS if of_arm(CONTROL, name).role == role]


def baseline_arm() -> str:
    """The control that every arm is compared with, besides the original."""
    return arm_name(CONTROL, controls_with("baseline")[0])
