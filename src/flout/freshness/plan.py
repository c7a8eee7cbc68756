"""What each step of a study depends on."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from flout import registry
from flout.errors import ConfigError, DataError, listing
from flout.freshness.code import SOURCE_ROOT, code_hashes
from flout.freshness.fingerprints import Fingerprints, read_json
from flout.hashing import digest, folder_files
from flout.readers.text import read_text
from flout.study import STUDY_SAMPLE, Arm, Study

SETTINGS = "results/settings/{name}.json"
IMAGE_HASHES = "results/samples/{sample}.images.json"


class Plan:
    """The settings of every step, by a name such as `answer/blip`."""

    def __init__(
        self, study: Study, scripts: Path, directory: Path, fingerprints: Fingerprints
    ) -> None:
        self.steps: dict[str, dict[str, Any]] = {}
        self._study, self._config = study, study.config
        self._scripts, self._directory, self._fingerprints = scripts, directory, fingerprints
        for model in study.asked:
            self._pin(model)
        for sample in study.samples:
            self._sample(sample)
            if study.config.is_recorded:
                self._recorded()
            else:
                self._rewrites(sample)
            self._verify(sample)
        self._pin_judge()
        for model in study.models:
            if not study.config.is_recorded:
                self._answer(model)
            self._score(model)
        self._tables()

    def _add(
        self, name: str, *, after: Iterable[str] = (), uses: Iterable[str] = (), **values: Any
    ) -> None:
        """A step runs the script that its name begins with, and the modules that it `uses`."""
        script = self._scripts / f"{name.partition('/')[0]}.py"
        self.steps[name] = {
            **values,
            "upstream": {step: digest(self.steps[step])[:16] for step in after},
            "code": code_hashes(script, uses),
        }

    def _files(self, key: str, paths: Iterable[Path]) -> dict[str, str | None]:
        hashes = {str(path): self._fingerprints.of(path) for path in paths}
        if missing := [path for path, sha256 in hashes.items() if sha256 is None]:
            raise ConfigError(listing(f"{key}: these files are missing or unreadable", missing))
        return hashes

    def _sample(self, sample: str) -> None:
        dataset, wanted = self._config.dataset, self._config.sample
        self._add(
            f"dataset/{sample}",
            uses=[registry.DATASETS[dataset.kind], *_formats(dataset.files())],
            dataset=dataset.model_dump(mode="json"),
            files=self._files("dataset.path", dataset.files()),
        )
        self._add(
            f"sample/{sample}",
            after=[f"dataset/{sample}"],
            uses=[registry.SAMPLERS[wanted.sampler]],
            dataset=dataset.model_dump(mode="json"),
            recorded=self._config.is_recorded,
            sampler=wanted.sampler,
            size=wanted.size,
            seed=self._config.seed,
            image_changes=self._image_changes(sample),
        )

    def _recorded(self) -> None:
        self._add(
            "recorded",
            after=[f"sample/{STUDY_SAMPLE}"],
            dataset=self._config.dataset.model_dump(mode="json"),
            models=[self._study.labels[model] for model in self._study.models],
            arms=self._arms(),
        )

    def _image_changes(self, sample: str) -> int:
        """A count that goes up whenever the images differ from those that were sampled.

        Only the sampling job knows which images matter, so it leaves their hashes to check.
        """
        before = read_json(self._directory / SETTINGS.format(name=f"sample/{sample}"))
        if before is None:
            return 0
        sampled = read_json(self._directory / IMAGE_HASHES.format(sample=sample))
        unchanged = sampled is not None and all(
            self._fingerprints.of(Path(path)) == sha256 for path, sha256 in sampled.items()
        )
        return int(before.get("image_changes", 0)) + (not unchanged)

    def _folder(self, model_id: str) -> dict[str, str | None]:
        """Hashes of the weights, if the id names a folder."""
        folder = self._directory / model_id
        files = folder_files(folder) if folder.is_dir() else []
        return {str(path): self._fingerprints.of(path) for path in files}

    def _pin(self, model: str) -> None:
        config = self._config.models[self._study.labels[model]]
        self._add(
            f"pin_model/{model}",
            uses=[registry.BACKENDS[config.backend]],
            model=config.model_dump(mode="json", include={"backend", "id", "revision", "base_url"}),
            files=self._folder(config.id),
        )

    def _model(self, label: str, *without: str) -> dict[str, Any]:
        config = self._config.models[label].model_dump(mode="json", exclude=set(without))
        return {"name": label, "config": config}

    def _backend(self, label: str) -> list[str]:
        backend = self._config.models[label].backend
        return [
            table[backend] for table in (registry.BACKENDS, registry.PROVIDERS) if backend in table
        ]

    def _rewrites(self, sample: str) -> None:
        study = self._study
        for generator in study.generators:
            if generator not in study.file_generators:
                self._rewrite(sample, generator)
        for arm in (arm for arm in study.arms if arm.generator in study.file_generators):
            file = self._config.rewriting.files[study.labels[arm.generator]]
            self._add(
                self._rewriting_step(sample, arm),
                after=[f"sample/{sample}"],
                uses=_formats(file.files()),
                arm=study.label(arm),
                file=file.model_dump(mode="json"),
                files=self._files("rewriting.files", file.files()),
            )

    def _rewriting_step(self, sample: str, arm: Arm) -> str:
        if self._config.is_recorded:
            return "recorded"
        if arm.generator in self._study.file_generators:
            return f"own_rewrites/{sample}/{arm.generator}/{arm.modifier}"
        return f"rewrite/{sample}/{arm.generator}"

    def _rewrite(self, sample: str, generator: str) -> None:
        label = self._study.labels[generator]
        config, own_templates = self._config.models[label], self._config.rewriting.templates
        modifiers, by_prompt = self._config.modifiers, config.rewrite == "prompt"
        self._add(
            f"rewrite/{sample}/{generator}",
            after=[f"sample/{sample}", f"pin_model/{generator}"],
            uses=[
                *self._backend(label),
                registry.REWRITERS[config.rewrite],
                *(registry.MODIFIERS[modifier] for modifier in modifiers if not by_prompt),
            ],
            model=self._model(label, "answer"),
            modifiers=modifiers,
            templates={
                one: _template(one, own_templates.get(one), f"rewriting.templates.{one}")
                for one in modifiers
                if by_prompt
            },
            attempts=self._config.rewriting.attempts,
            max_tokens=self._config.rewriting.max_tokens,
            seed=self._config.seed,
        )

    def _verify(self, sample: str) -> None:
        self._add(
            f"verify/{sample}",
            after=[self._rewriting_step(sample, arm) for arm in self._study.arms],
            verification=self._config.verification.model_dump(mode="json"),
        )

    def _answer(self, model: str) -> None:
        study = self._study
        self._add(
            f"answer/{model}",
            after=[
                f"pin_model/{model}",
                *(self._rewriting_step(STUDY_SAMPLE, arm) for arm in study.arms),
            ],
            uses=self._backend(study.labels[model]),
            model=self._model(study.labels[model], "rewrite"),
            arms=self._arms(),
            shards=self._config.shards,
        )
        self._add(f"gather/{model}", after=[f"answer/{model}"])

    def _arms(self) -> list[tuple[str, str]]:
        return list(map(self._study.label, self._study.arms))

    def _pin_judge(self) -> None:
        judge, names = self._config.judge, self._config.judge_models
        judges = [judge.model_dump(mode="json", exclude={"template"})]
        folders = [judge.id] if judge.kind == "embedding" else []
        if judge.kind == "llm":
            template = _template("judge", judge.template, "judge.template")
            shared = {"kind": judge.kind, "attempts": judge.attempts, "template": template}
            judges = [shared | {"model": self._model(name, "answer", "rewrite")} for name in names]
            folders = [self._config.models[name].id for name in names]
        self._add(
            "pin_judge",
            uses=[registry.JUDGES[judge.kind], *(m for name in names for m in self._backend(name))],
            judge=judges[0],
            second=judges[1] if len(judges) > 1 else None,
            files=[self._folder(folder) for folder in folders],
        )

    def _score(self, model: str) -> None:
        study, scoring = self._study, self._config.scoring
        self._add(
            f"judge/{model}",
            after=["recorded" if self._config.is_recorded else f"gather/{model}", "pin_judge"],
            kind=self._config.judge.kind,
            mode=scoring.mode,
        )
        self._add(f"score/{model}", after=[f"judge/{model}"], scoring=scoring.model_dump())
        self._add(
            f"cell/{model}",
            after=[f"score/{model}", f"verify/{STUDY_SAMPLE}"],
            model=study.labels[model],
            generators={generator: study.labels[generator] for generator in study.generators},
            modifiers=dict(study.modifier_labels),
            seed=self._config.seed,
        )

    def _tables(self) -> None:
        models = self._study.models
        labels = [self._study.labels[model] for model in models]
        self._add("significance", after=[f"cell/{model}" for model in models], models=labels)
        self._add("tables", after=["significance"])
        self._add("agreement", after=[f"score/{model}" for model in models], models=labels)
        self._add(
            "summary",
            after=["significance"],
            models=labels,
            arms=self._arms(),
            judges=self._config.judge_models,
        )
        self._add(
            "attrition",
            after=[*(f"score/{model}" for model in models), f"verify/{STUDY_SAMPLE}"],
            models=labels,
            arms=self._arms(),
        )


def _formats(paths: Iterable[Path]) -> list[str]:
    modules = (registry.TABLE_FORMATS.get(path.suffix.lower()) for path in paths)
    return [module for module in modules if module]


def _template(name: str, own: Path | str | None, key: str) -> str:
    if isinstance(own, str):
        return own
    try:
        return read_text(own or SOURCE_ROOT / "flout" / "prompts" / f"{name}.jinja")
    except DataError as error:
        raise ConfigError(f"{key}: {error}") from None
