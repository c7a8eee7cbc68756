"""The study's stages in memory. What no stored reply decides yet gets a placeholder."""

import json
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd

from flout import registry, schemas
from flout.analysis import candidates, maxims
from flout.answering.predictions import answer
from flout.answering.recordings import predictions_of
from flout.config.models import HostedModel, model_config
from flout.data import datasets
from flout.data.selection import select
from flout.data.supplied import rewrites as own_rewrites
from flout.models.model import Model
from flout.models.types import Pin
from flout.perturbations import given
from flout.perturbations.controls import paraphrase
from flout.perturbations.rewriting import rewrite
from flout.runner.estimate.count import Count
from flout.runner.freshness.steps import Steps
from flout.scoring import judges
from flout.scoring.judges.rating import judge_answers
from flout.scoring.readings import read_by_model
from flout.scoring.replies import with_readings
from flout.storage.hashing import digest
from flout.study import CONTROL, PARAPHRASE, STUDY_SAMPLE, Arm, arm_name, path_safe
from flout.verification.by_model import check

UNKNOWN = "(not asked yet)"
"""As its `reply`, it marks a placeholder among the rewrites."""


class Rehearsal:
    def __init__(self, steps: Steps) -> None:
        self._steps, self._study, self._config = steps, steps.study, steps.config
        self._settings, self.count = json.loads(json.dumps(steps.settings)), Count()
        self.questions = self._load(STUDY_SAMPLE)
        self.sample = select(self.questions, [], self._settings[f"sample/{STUDY_SAMPLE}"])[0]
        self.arms: dict[Arm, pd.DataFrame] = {}

    def run(self, references: pd.DataFrame | None = None) -> None:
        """After `write`."""
        study, scored = self._study, self.sample if references is None else references
        self._verify(STUDY_SAMPLE, self.sample, self.arms)
        for model in study.models:
            predictions = self._recorded(model) if self._config.is_recorded else self._answer(model)
            self.judge("judge", self._read(model, predictions, scored), scored)
        if self._config.analysis.maxims_by:
            settings, listed = (
                self._settings["maxims"],
                candidates(self.sample, self._labelled(self.arms, study.arms)),
            )
            with self.count.stage("maxims", is_exact=self._is_known(self.arms)):
                maxims.by_model(listed, self._model(settings["model"]), settings["template"])

    def write(self) -> None:
        """Every arm of the study's sample."""
        study, sample = self._study, self.sample
        if self._config.is_recorded:
            module, config = datasets.from_settings(self._settings["recorded"]["dataset"])
            self._recording = module.recording(config)
            self.arms = {
                arm: given.given(sample, self._recording.rewrites[study.label(arm)], as_given=True)
                for arm in study.arms
            }
            return
        self.arms = self._rewrite(STUDY_SAMPLE, sample, study.arms)
        written = self._labelled(self.arms, study.arms)
        undecided = {
            key
            for one in written.values()
            for key in one.loc[one["reply"] == UNKNOWN, "question_id"]
        }
        for arm in study.written_controls:
            if arm == PARAPHRASE:
                settings = self._settings[f"paraphrase/{STUDY_SAMPLE}"]
                with self.count.stage("paraphrase"):
                    table = paraphrase.write(
                        self._model(settings["model"]),
                        sample,
                        settings["template"],
                        settings["attempts"],
                    )
                unknown = table["status"] == "missing"
            else:
                table = import_module(registry.CONTROLS[arm.modifier]).write(
                    sample, written, self._config.seed
                )
                unknown = table["question_id"].isin(undecided) & (
                    arm.modifier in ("filler", "untrue")
                )
            self.arms[arm] = _with_placeholders(table, unknown, sample, arm)

    def train(self) -> None:
        """The rewrites for table 5. Its checkpoints are local, and cost nothing to ask."""
        training, supply = self._study.training, self._load("train")
        avoided = self.sample if self._study.trains_on_own_data else self.questions
        for name in training.samples if "augmented" in self._config.train.recipes else ():
            sample = select(supply, [avoided], self._settings[f"sample/{name}"])[0]
            self._verify(name, sample, self._rewrite(name, sample, training.arms))

    def judge(
        self, stage: str, predictions: pd.DataFrame, sample: pd.DataFrame, *, twice: bool = True
    ) -> None:
        settings = self._settings["pin_judge"]
        if settings["judge"]["kind"] == "llm":
            first, second = (
                one and one | {"pin": vars(self._model(one["model"]).pin)}
                for one in (settings["judge"], settings["second"])
            )
            is_known = not predictions["reply"].str.fullmatch("x[0-9a-f]{16}").any()
            with self.count.stage(stage, is_exact=is_known):
                judge_answers(
                    predictions,
                    sample,
                    self._config.scoring.mode,
                    judges.load("llm"),
                    first | {"second": twice and second},
                )

    def _load(self, source: str) -> pd.DataFrame:
        module, config = datasets.from_settings(self._settings[f"dataset/{source}"]["dataset"])
        questions: pd.DataFrame = module.load(config)
        return questions

    def _model(self, settings: dict[str, Any]) -> Model:
        """A local model that is not fetched yet has no stored reply that could be found."""
        name, config = path_safe(settings["name"]), model_config(settings["config"])
        path = f"results/pins/models/{name}.json"
        if self._steps.is_built(f"pin_model/{name}", path):
            return Model.from_settings(settings, json.loads(Path(path).read_bytes()))
        return Model(
            settings["name"], config, Pin(None if isinstance(config, HostedModel) else UNKNOWN)
        )

    def _rewrite(
        self, name: str, sample: pd.DataFrame, arms: tuple[Arm, ...]
    ) -> dict[Arm, pd.DataFrame]:
        tables: dict[Arm, pd.DataFrame] = {}
        study = self._study
        for generator in dict.fromkeys(arm.generator for arm in arms):
            if generator in study.file_generators:
                found = own_rewrites.read(self._config.rewriting.files[study.labels[generator]])
                tables |= {
                    Arm(generator, path_safe(one)): given.own(found, one, self.questions, sample)
                    for one in found.by_modifier
                }
                continue
            settings = self._settings[f"rewrite/{name}/{generator}"]
            options = {
                key: settings[key] for key in ("templates", "attempts", "max_tokens", "seed")
            }
            with self.count.stage("rewrite"):
                written = rewrite(
                    self._model(settings["model"]), sample, settings["modifiers"], **options
                )
            is_open = sample["image_sha256"].isin(self.count.unknown_images)
            for modifier, table in written.items():
                arm = Arm(generator, path_safe(modifier))
                unknown = is_open & (table["status"] != "ok") & (table["attempts"] > 0)
                tables[arm] = _with_placeholders(table, unknown, sample, arm)
        return tables

    def _verify(self, name: str, sample: pd.DataFrame, arms: dict[Arm, pd.DataFrame]) -> None:
        for verifier, checked in self._study.checking(name).items():
            settings = self._settings[f"verify_by_model/{name}/{verifier}"]
            with self.count.stage("verify_by_model", is_exact=self._is_known(arms)):
                check(
                    self._model(settings["model"]),
                    sample,
                    self._labelled(arms, checked),
                    settings["template"],
                )

    def _answer(self, model: str) -> pd.DataFrame:
        arms = {
            arm_name(*self._study.label(arm)): self.arms[arm] for arm in self._study.answered_arms
        }
        with self.count.stage("answer", is_exact=self._is_known(self.arms), has_retries=False):
            return answer(
                self._model(self._settings[f"answer/{model}"]["model"]), self.sample, arms
            )

    def _read(self, model: str, predictions: pd.DataFrame, sample: pd.DataFrame) -> pd.DataFrame:
        if not self._config.scoring.reader:
            return predictions
        settings = self._settings[f"read_replies/{model}"]
        is_known = not predictions["reply"].str.fullmatch("x[0-9a-f]{16}").any()
        with self.count.stage("read_replies", is_exact=is_known):
            reader = self._model(settings["model"])
            readings = read_by_model(reader, predictions, sample, settings["template"])
        return with_readings(predictions, [readings])

    def _recorded(self, model: str) -> pd.DataFrame:
        arms = list(map(self._study.label, self._study.arms))
        return predictions_of(self._study.labels[model], self._recording, self.sample, arms)

    def _labelled(
        self, tables: dict[Arm, pd.DataFrame], arms: Any
    ) -> dict[tuple[str, str], pd.DataFrame]:
        return {self._study.label(arm): tables[arm] for arm in arms}

    @staticmethod
    def _is_known(arms: dict[Arm, pd.DataFrame]) -> bool:
        return not any((table["reply"] == UNKNOWN).any() for table in arms.values())


def _with_placeholders(
    table: pd.DataFrame, unknown: pd.Series, sample: pd.DataFrame, arm: Arm
) -> pd.DataFrame:
    """A well-formed rewrite of the usual length, with a claim to check, and like no other."""
    marks = sample["question_id"].map(lambda key: f"x{digest(key, arm)[:8]}")
    texts = sample["question"].str.rstrip("?") + " near the " + marks + " fence?"
    filled = table.assign(
        modified_question=texts,
        added_text="near the fence",
        status="ok",
        reply=UNKNOWN,
        source=None,
    )
    filled = filled.assign(category="relational") if arm.generator == CONTROL else filled
    return schemas.conform(
        pd.concat([table[~unknown], filled[unknown]]).sort_index(), schemas.PERTURBATIONS
    )
