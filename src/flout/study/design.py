"""The study that a config describes: its samples, arms, models and cells."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import Self

from flout import registry
from flout.config.datasets import has_scene_graphs
from flout.config.models import ModelConfig
from flout.config.replayed import bundle_of
from flout.config.schema import NEEDS_GRAPHS, Config
from flout.config.verifiers import verifier_of
from flout.data.supplied import edits
from flout.data.supplied.recorded import ArmLabel, Contents
from flout.errors import ConfigError, suggest
from flout.study.arms import arms_in, arms_of, part_behind, perturbation_of, with_switches
from flout.study.contents import contents_of
from flout.study.names import (
    CONTROL,
    GROUPS,
    ORIGINAL,
    PEOPLE,
    RULE,
    STUDY_SAMPLE,
    Arm,
    Cell,
    arm_name,
    path_safe,
)
from flout.study.perturbation import MODIFIER, Perturbation, controls_with, of_arm
from flout.study.remedies import ALL, Trial, trials
from flout.study.trained_ways import Further
from flout.study.training import Training, Variant
from flout.study.ways import CONTROLS, HELP, MODIFIERS, Role, Way


@dataclass(frozen=True)
class Study:
    config: Config
    labels: Mapping[str, str]
    """Path-safe name to the user's name, for every model and generator."""
    modifier_labels: Mapping[str, str]
    models: tuple[str, ...]
    arms: tuple[Arm, ...]
    """Those with modifiers, as against the controls."""
    verifiers: Mapping[str, str]
    """For each generator, the model that checks it. Empty if none does."""
    training: Training
    further: Mapping[Arm, str] = field(default_factory=dict)
    """The arms of table 7, and the name under which each one's perturbation is found."""
    controls: tuple[Arm, ...] = ()

    @classmethod
    def of(cls, config: Config, recorded: Contents | None = None) -> Self:
        """`recorded` stands in for what the file of recorded data holds."""
        models, arms, named = contents_of(config, recorded)
        found = [(arm.name, one) for one in config.perturbations for arm in arms_in(config, one)]
        found += [(name, part_behind(name)) for name in named if name not in registry.CONTROLS]
        controls = [*map(registry.short_name, config.controls)]
        controls += [name for name in named if name in registry.CONTROLS]
        if found and RULE in config.generators:
            raise ConfigError(f"generators: the name '{RULE}' is reserved for further arms.")
        if any(name == MODIFIERS for name, _ in found):
            raise ConfigError(f"perturbations: '{MODIFIERS}' names the paper's arms. Rename it.")
        if taken := {name for name, _ in found if config.remedies} & {ALL, ORIGINAL}:
            raise ConfigError(f"perturbations: '{min(taken)}' names a row of remedies.csv.")
        every = [*arms, *((RULE, name) for name, _ in found)]
        if not every:
            raise ConfigError(
                "The study has nothing to compare with the original questions. List a way of "
                "asking under `perturbations`, such as typos or leading, or name `generators`."
            )
        names = [arm_name(*arm) for arm in every]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ConfigError(f"Two arms would both be called '{twice[0]}'. Rename one.")
        if not bundle_of(config):
            _check_graphs(config)
        asks = config.verification.asks_a_model
        _check_switches(config, [*every, *((CONTROL, name) for name in controls)])
        parts = {(RULE, name): part for name, part in found}
        if not bundle_of(config):
            _check_edits(config, [arm for arm in every if parts.get(arm) != "dose"])
        verified = [
            arm for arm in every if perturbation_of(config, arm, parts.get(arm)).is_verified
        ]
        verifiers = {generator: verifier_of(generator, config) for generator, _ in verified if asks}
        people = [PEOPLE] if config.verification.has_people_row else []
        generators = [generator for generator, _ in every]
        safe_arms = tuple(Arm(*map(path_safe, arm)) for arm in arms)
        offered = {
            name: Further(part, perturbation_of(config, (RULE, name), part)) for name, part in found
        }
        training = Training.of(config, safe_arms, offered)
        helpers = filter(
            None, [*verifiers.values(), config.analysis.maxims_by, config.scoring.reader]
        )
        labels = _labels([*generators, *models, *people, *helpers])
        trainers = [*training.verifiers.values(), *([config.train.model] if training.model else [])]
        try:
            labels = _labels([*labels.values(), *trainers])
        except ConfigError as error:
            training = Training(str(error))
        study = cls(
            config=config,
            labels=MappingProxyType({**labels, CONTROL: CONTROL}),
            modifier_labels=_labels(modifier for _, modifier in every),
            training=training,
            models=tuple(map(path_safe, models)),
            arms=safe_arms,
            verifiers={path_safe(one): path_safe(other) for one, other in verifiers.items()},
            further={Arm(RULE, path_safe(name)): part for name, part in found},
            controls=tuple(Arm(CONTROL, name) for name in controls),
        )
        if config.verification.asks_people and not (arms or study.rated):
            raise ConfigError(
                "verification.by: without modifiers, people have nothing to check."
                + (" `by: audit` checks the ways of asking." if study.audited_ways else "")
            )
        if (key := config.sample.grown_by) and all(
            way.role != Role.TEST for way in study.ways.values()
        ):
            raise ConfigError(
                f"sample.{key}: no way of asking here should leave the answer alone, so there "
                "is no interval to watch. Remove the key."
            )
        return study

    def perturbation(self, arm: Arm) -> Perturbation:
        """What an arm is, with the checks that the config leaves on."""
        return perturbation_of(self.config, self.label(arm), self.further.get(arm))

    def label(self, arm: Arm) -> ArmLabel:
        if arm.generator == CONTROL:
            return CONTROL, arm.modifier
        return self.labels[arm.generator], self.modifier_labels.get(arm.modifier, arm.modifier)

    def model_label(self, name: str) -> str:
        """The entry of `models` behind a path-safe name, which may be one of table 5's."""
        return self.config.train.model if name in self.training.variants else self.labels[name]

    @cached_property
    def trials(self) -> dict[str, Trial]:
        return trials(self.config)

    @property
    def tried_models(self) -> tuple[str, ...]:
        """Those that have trials."""
        return tuple(dict.fromkeys(path_safe(one.model) for one in self.trials.values()))

    @property
    def answerers(self) -> tuple[str, ...]:
        """All that have predictions of their own."""
        return (*self.models, *self.trials, *self.training.variants)

    @property
    def arms_of_trials(self) -> tuple[Arm, ...]:
        """Controls say nothing of a remedy, so they are not paid for."""
        return tuple(arm for arm, way in self.ways.items() if way.role in (Role.TEST, Role.HELP))

    @property
    def answered_arms(self) -> tuple[Arm, ...]:
        return (*self.arms, *self.controls, *self.further)

    @property
    def of_table7(self) -> list[Arm]:
        """The further arms, less those that only serve as another's baseline."""
        return [arm for arm in self.further if self.perturbation(arm).role != "baseline"]

    @property
    def ways(self) -> dict[Arm, Way]:
        """The arms of the profile."""
        pooled = Way(MODIFIERS, MODIFIER.maxim, Role.TEST, "with true but needless detail")
        return dict.fromkeys(self.arms, pooled) | {arm: self._way(arm) for arm in self.of_table7}

    def _way(self, arm: Arm) -> Way:
        name, found = self.label(arm)[1], self.perturbation(arm)
        role = {HELP: Role.HELP, CONTROLS: Role.CONTROL}.get(found.maxim or "", Role.TEST)
        if self.further[arm] == "dose":
            role = Role.DOSE
        role = role if found.keeps_answer else Role.OTHER_ANSWER
        return Way(name, found.maxim, role, found.phrase or f"under {name}")

    def has(self, perturbation: str) -> bool:
        return perturbation in self.config.perturbations

    def from_graphs(self, arms: Iterable[Arm]) -> list[Arm]:
        """Those of the arms that are true by construction."""
        return [arm for arm in arms if self.perturbation(arm).role == "true by graph"]

    @property
    def planted(self) -> tuple[Arm, ...]:
        """The untrue modifiers that every verifier is tried on."""
        return tuple(Arm(CONTROL, name) for name in controls_with("planted lie") if self.verifiers)

    def checked(self, arms: Iterable[Arm]) -> list[Arm]:
        """Those of the arms whose truth a model or people have to verify."""
        return [
            arm for arm in arms if arm.generator != CONTROL and self.perturbation(arm).is_verified
        ]

    @property
    def plain_ways(self) -> list[Arm]:
        """Those that no verifier gets. A person can still say if the right answer holds."""
        checked, left_out = self.checked(self.further), (Role.DOSE, Role.OTHER_ANSWER)
        ways = (arm for arm in self.of_table7 if self._way(arm).role not in left_out)
        return [arm for arm in ways if arm not in checked]

    @property
    def audited_ways(self) -> list[Arm]:
        """The plain ways, less those whose check the config switches off."""
        return [
            arm
            for arm in self.plain_ways
            if with_switches(MODIFIER, self.config, self.label(arm)).is_verified
        ]

    @property
    def rated(self) -> list[Arm]:
        """The arms that raters are asked about."""
        is_audit = self.config.verification.by == "audit"
        return [*self.checked(self.answered_arms), *(self.audited_ways if is_audit else [])]

    @property
    def written_controls(self) -> tuple[Arm, ...]:
        """A verifier is tried on untrue modifiers even if no model is to answer them."""
        return tuple(dict.fromkeys([*self.controls, *self.planted]))

    @property
    def trains_on_own_data(self) -> bool:
        """Then training avoids the sampled images; else all those of the study's data set."""
        return self.training.dataset == self.config.dataset

    def verified_arms(self, sample: str) -> tuple[Arm, ...]:
        return self.answered_arms if sample == STUDY_SAMPLE else self.training.arms

    def checking(self, sample: str) -> dict[str, list[Arm]]:
        """For each verifier of a sample, the arms that it is given."""
        is_study, found = sample == STUDY_SAMPLE, defaultdict(list)
        verifiers = self.verifiers if is_study else self.training.verifiers
        for arm in self.checked(self.verified_arms(sample)):
            if arm.generator in verifiers:
                found[path_safe(verifiers[arm.generator])].append(arm)
        return {
            verifier: [*arms, *(self.planted if is_study else ())]
            for verifier, arms in found.items()
        }

    def groups_answered_by(self, model: str) -> tuple[str, ...]:
        variant = self.training.variants.get(model)
        return ("closed",) if variant and not variant.is_whole else GROUPS

    @property
    def checkpoint_trials(self) -> dict[str, Variant]:
        """The checkpoints that can stand beside the remedies: the study has their base's scores."""
        label = self.config.train.model
        is_tried = label in self.config.evaluate and not self.config.models[label].answer.remedy
        return self.training.checkpoints if is_tried else {}

    def arms_answered_by(self, model: str) -> tuple[Arm, ...]:
        variant = self.training.variants.get(model)
        if model in self.trials or (variant and variant.is_whole):
            return self.arms_of_trials
        return self.answered_arms if model in self.models else self.arms

    @cached_property
    def uses_votes(self) -> bool:
        """Beside a model's verdicts, any votes show how well it agrees with people."""
        if bundle := bundle_of(self.config):
            return bundle.design.uses_votes
        verification = self.config.verification
        has_votes = any(verification.folder.glob("*.jsonl"))
        return verification.asks_people or (verification.by == "model" and has_votes)

    @property
    def rows(self) -> tuple[str, ...]:
        """The rows of the tables: the models, and the raters if they answered both wordings."""
        return (*self.models, PEOPLE) if self.config.verification.has_people_row else self.models

    def is_people(self, row: str) -> bool:
        return row in self.rows and row not in self.models

    @property
    def generators(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(arm.generator for arm in self.arms))

    @property
    def file_generators(self) -> tuple[str, ...]:
        asked = self.config.model_generators
        others = (name for name in self.generators if self.labels[name] not in asked)
        return tuple(name for name in others if not self.config.is_graph(name))

    @property
    def asked(self) -> dict[str, str]:
        """The models that the study asks, less table 5's. Judges have a pin of their own."""
        config = self.config
        names = () if config.is_recorded else (*config.model_generators, *config.evaluate)
        verifiers = (self.labels[name] for name in self.verifiers.values())
        helpers = filter(None, [config.analysis.maxims_by, config.scoring.reader])
        return {path_safe(label): label for label in (*names, *verifiers, *helpers)}

    @property
    def pinned(self) -> dict[str, str]:
        """Those, and the ones that only table 5 needs."""
        further = [
            *self.training.verifiers.values(),
            *([self.config.train.model] if self.training.model else []),
        ]
        return self.asked | {path_safe(label): label for label in further}

    @property
    def selected_models(self) -> list[ModelConfig]:
        names = (*self.pinned.values(), *self.config.judge_models)
        return [self.config.models[name] for name in dict.fromkeys(names)]

    @property
    def shards(self) -> tuple[str, ...]:
        return tuple(map(str, range(self.config.shards)))

    @property
    def cells(self) -> list[Cell]:
        return [
            Cell(group, model, *arm)
            for group in GROUPS
            for model in self.rows
            for arm in self.arms_answered_by(model)
        ]

    def check(self, wildcards: Mapping[str, str]) -> None:
        """Refuse a target outside the study, even if an earlier study left its file behind."""
        arms = (*self.arms, *self.written_controls, *self.further)
        if "model" in wildcards:
            arms = self.arms_answered_by(wildcards["model"])
        elif wildcards.get("sample") in self.training.samples:
            arms = self.training.arms
        valid: dict[str, Collection[str]] = {
            "source": (STUDY_SAMPLE, "train"),
            "sample": (STUDY_SAMPLE, *self.training.samples),
            "group": GROUPS,
            "model": self.rows
            if "group" in wildcards
            else dict.fromkeys([*self.rows, *self.answerers]),
            "generator": list(dict.fromkeys(arm.generator for arm in arms)),
            "modifier": [
                arm.modifier
                for arm in arms
                if arm.generator == wildcards.get("generator", arm.generator)
            ],
            "control": [arm.modifier for arm in self.written_controls],
            "perturbation": [arm.modifier for arm in self.further],
            "verifier": list(self.checking(wildcards.get("sample", STUDY_SAMPLE))),
            "selected": tuple(self.pinned),
            "trained": [self.training.model],
            "recipe": [row.recipe for row in self.training.rows],
            "sampler": [row.sampler for row in self.training.rows],
            "seed": list(map(str, self.config.train.seeds)),
            "shard": self.shards,
        }
        if self.training.obstacle and (
            {"trained"} & set(wildcards) or wildcards.get("source") == "train"
        ):
            raise ConfigError(f"This study cannot have a table 5. {self.training.obstacle}")
        for wildcard, value in wildcards.items():
            if value not in valid.get(wildcard, [value]):
                raise ConfigError(
                    f"This study has no {wildcard} '{value}'. {suggest(value, valid[wildcard])}"
                )


def _check_graphs(config: Config) -> None:
    arms = {f"perturbations: `{name}`": arms_of(name) for name in config.perturbations}
    arms |= {f"controls: `{name}`": (of_arm(CONTROL, name),) for name in config.controls}
    for what, found in {} if has_scene_graphs(config.dataset) else arms.items():
        # `needed` has no arm: it makes its own questions from the graphs.
        if not found or "scene" in found[0].needs:
            raise ConfigError(f"{what} {NEEDS_GRAPHS}")


def _check_switches(config: Config, arms: Sequence[ArmLabel]) -> None:
    valid = list(dict.fromkeys(name for arm in arms for name in (*arm, arm_name(*arm))))
    for key in config.rewriting.checks:
        if key not in valid:
            raise ConfigError(f"rewriting.checks: this study has no '{key}'. {suggest(key, valid)}")


def _check_edits(config: Config, arms: Sequence[ArmLabel]) -> None:
    """An edit that nothing would apply must not pass in silence."""
    valid = [arm_name(*arm) for arm in arms if arm[0] not in config.rewriting.files]
    for arm in edits.read(config.rewriting.edits) if config.rewriting.edits else ():
        if arm not in valid:
            raise ConfigError(
                f"rewriting.edits: the arm '{arm}' cannot be edited. {suggest(arm, valid)}"
            )


def _labels(labels: Iterable[str]) -> Mapping[str, str]:
    folded: dict[str, str] = {}
    for label in labels:
        if (other := folded.setdefault(label.casefold(), label)) != label:
            raise ConfigError(
                f"'{other}' and '{label}' differ only in case, so they would share files on some "
                "disks. Rename one."
            )
    return MappingProxyType({path_safe(label): label for label in folded.values()})
