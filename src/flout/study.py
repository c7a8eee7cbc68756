"""The study that a config describes: its samples, arms, models and cells."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple, Self

from flout.config.models import ModelConfig
from flout.config.schema import Config
from flout.errors import ConfigError, suggest
from flout.hashing import digest

ORIGINAL = "original"
GROUPS = ("closed", "open")
STUDY_SAMPLE = "study"
CELL_SUBSET = "cell"
"""The pairs that the tables count, as against the other choices in `subsets.csv`."""


class Arm(NamedTuple):
    """One wording of every sampled question. `generator` is a path-safe name."""

    generator: str
    modifier: str


class Cell(NamedTuple):
    """One comparison. `model` and `generator` are path-safe names."""

    group: str
    model: str
    generator: str
    modifier: str


@dataclass(frozen=True)
class Study:
    config: Config
    labels: Mapping[str, str]
    """Path-safe name to the name in the config, for every selected model."""
    samples: tuple[str, ...]
    generators: tuple[str, ...]
    models: tuple[str, ...]

    @classmethod
    def of(cls, config: Config) -> Self:
        labels = {path_safe(label): label for label in (*config.generators, *config.evaluate)}
        folded: dict[str, str] = {}
        for name, label in labels.items():
            if (other := folded.setdefault(name.lower(), label)) != label:
                raise ConfigError(
                    f"models: '{other}' and '{label}' differ only in case, so they would share "
                    "files on some disks. Rename one."
                )
        return cls(
            config=config,
            labels=MappingProxyType(labels),
            samples=(STUDY_SAMPLE,),
            generators=tuple(map(path_safe, config.generators)),
            models=tuple(map(path_safe, config.evaluate)),
        )

    @property
    def arms(self) -> list[Arm]:
        return [Arm(name, kind) for name in self.generators for kind in self.config.modifiers]

    @property
    def selected_models(self) -> list[ModelConfig]:
        names = (*self.labels.values(), *self.config.judge_models)
        return [self.config.models[name] for name in dict.fromkeys(names)]

    @property
    def shards(self) -> tuple[str, ...]:
        return tuple(map(str, range(self.config.shards)))

    @property
    def cells(self) -> list[Cell]:
        return [
            Cell(group, model, *arm)
            for group in GROUPS
            for model in self.models
            for arm in self.arms
        ]

    def check(self, wildcards: Mapping[str, str]) -> None:
        """Refuse a target outside the study, even if an earlier study left its file behind."""
        valid = {
            "sample": self.samples,
            "group": GROUPS,
            "model": self.models,
            "generator": self.generators,
            "modifier": self.config.modifiers,
            "selected": tuple(self.labels),
            "shard": self.shards,
        }
        for wildcard, value in wildcards.items():
            if value not in valid[wildcard]:
                raise ConfigError(
                    f"This study has no {wildcard} '{value}'. {suggest(value, valid[wildcard])}"
                )


def arm_name(generator: str, modifier: str) -> str:
    return f"{generator}/{modifier}"


def path_safe(label: str) -> str:
    """A file name for a label: the label itself if that is safe, else one unique to it."""
    if re.fullmatch(r"[A-Za-z0-9]([A-Za-z0-9._-]{0,78}[A-Za-z0-9])?", label):
        return label
    readable = re.sub(r"[^A-Za-z0-9]+", "-", label)[:60].strip("-")
    return f"{readable or 'model'}-{digest(label)[:8]}"
