"""From the data set to every wording of the sampled questions."""

from collections.abc import Iterable
from pathlib import Path

from flout import registry
from flout.config.datasets import DatasetConfig
from flout.runner.freshness.steps import SETTINGS, Steps, template
from flout.storage.fingerprints import read_json
from flout.study import PARAPHRASE, STUDY_SAMPLE, path_safe

IMAGE_HASHES = "results/samples/{sample}.images.json"


def add(steps: Steps) -> None:
    study, sample, config = steps.study, STUDY_SAMPLE, steps.config
    add_dataset(steps, sample, config.dataset, "dataset.path")
    add_sample(steps, sample, sample, config.sample.sampler, config.sample.size)
    if steps.config.is_recorded:
        steps.add(
            "recorded",
            after=[f"sample/{sample}"],
            dataset=steps.config.dataset.model_dump(mode="json"),
            files=steps.settings[f"dataset/{sample}"]["files"],
            models=steps.labels(study.models),
            arms=steps.arm_labels(study.arms),
        )
        return
    for generator in study.generators:
        (_own_rewrites if generator in study.file_generators else add_rewrite)(
            steps, sample, generator
        )
    if PARAPHRASE in study.controls and (writer := steps.config.paraphraser):
        steps.add(
            f"paraphrase/{sample}",
            after=[f"sample/{sample}", f"pin_model/{path_safe(writer)}"],
            uses=steps.backend(writer),
            model=steps.model(writer, "answer"),
            template=template("paraphrase", None, "controls"),
            attempts=steps.config.rewriting.attempts,
        )
    for arm in (arm for arm in study.written_controls if arm != PARAPHRASE):
        steps.add(
            f"control/{sample}/{arm.modifier}",
            after=steps.rewriting(sample, study.arms),
            uses=[registry.CONTROLS[arm.modifier]],
            control=arm.modifier,
            arms=steps.arm_labels(study.arms),
            seed=steps.config.seed,
        )


def add_dataset(steps: Steps, source: str, dataset: DatasetConfig, key: str) -> None:
    steps.add(
        f"dataset/{source}",
        uses=[registry.DATASETS[dataset.kind], *_formats(dataset.files())],
        dataset=dataset.model_dump(mode="json"),
        files=steps.files(key, dataset.files()),
    )


def add_sample(
    steps: Steps, sample: str, source: str, sampler: str, size: int, avoiding: Iterable[str] = ()
) -> None:
    steps.add(
        f"sample/{sample}",
        after=[f"dataset/{source}", *avoiding],
        uses=[registry.SAMPLERS[sampler]],
        dataset=steps.settings[f"dataset/{source}"]["dataset"],
        recorded=steps.config.is_recorded,
        sampler=sampler,
        size=size,
        seed=steps.config.seed,
        image_changes=_image_changes(steps, sample),
    )


def _image_changes(steps: Steps, sample: str) -> int:
    """A count that goes up whenever the images differ from those that were sampled.

    Only the sampling job knows which images matter, so it leaves their hashes to check.
    """
    before = read_json(steps.directory / SETTINGS.format(name=f"sample/{sample}"))
    if before is None:
        return 0
    sampled = read_json(steps.directory / IMAGE_HASHES.format(sample=sample))
    unchanged = sampled is not None and all(
        steps.fingerprints.of(Path(path)) == sha256 for path, sha256 in sampled.items()
    )
    return int(before.get("image_changes", 0)) + (not unchanged)


def _own_rewrites(steps: Steps, sample: str, generator: str) -> None:
    file = steps.config.rewriting.files[steps.study.labels[generator]]
    for arm in (arm for arm in steps.study.arms if arm.generator == generator):
        steps.add(
            f"own_rewrites/{sample}/{generator}/{arm.modifier}",
            after=[f"sample/{sample}"],
            uses=_formats(file.files()),
            arm=steps.study.label(arm),
            file=file.model_dump(mode="json"),
            files=steps.files("rewriting.files", file.files()),
        )


def add_rewrite(steps: Steps, sample: str, generator: str) -> None:
    label, rewriting = steps.study.labels[generator], steps.config.rewriting
    way, modifiers = steps.config.models[label].rewrite, steps.config.modifiers
    steps.add(
        f"rewrite/{sample}/{generator}",
        after=[f"sample/{sample}", f"pin_model/{generator}"],
        uses=[
            *steps.backend(label),
            registry.REWRITERS[way],
            *(registry.MODIFIERS[modifier] for modifier in modifiers if way != "prompt"),
        ],
        model=steps.model(label, "answer"),
        modifiers=modifiers,
        templates={
            one: template(one, rewriting.templates.get(one), f"rewriting.templates.{one}")
            for one in modifiers
            if way == "prompt"
        },
        attempts=rewriting.attempts,
        max_tokens=rewriting.max_tokens,
        seed=steps.config.seed,
    )


def _formats(paths: Iterable[Path]) -> list[str]:
    modules = (registry.TABLE_FORMATS.get(path.suffix.lower()) for path in paths)
    return [module for module in modules if module]
