"""From a training data set to table 5. No step knows of another sampler's branch."""

from flout.config.training import Lora
from flout.errors import ConfigError
from flout.runner.freshness.plan import answers, questions, verdicts
from flout.runner.freshness.steps import Steps
from flout.runner.locations import CHECKPOINT
from flout.study import STUDY_SAMPLE
from flout.study.training import DEFENCE, Variant, sample_of


def add(steps: Steps) -> None:
    training, train = steps.study.training, steps.config.train
    if training.dataset is None:
        raise ConfigError(str(training.obstacle))
    questions.add_dataset(steps, "train", training.dataset, "train.dataset")
    for sampler in train.samplers:
        _sample(steps, sampler)
    for name, variant in training.variants.items():
        _variant(steps, name, variant)
    for row in training.rows:
        names = [*training.variants_of(row), *training.controls_of(row)]
        disjoint = [f"disjoint/{sample_of(row.sampler)}"] * row.is_trained
        steps.add(
            f"training_cell/{row.recipe}/{row.sampler}",
            after=[*(f"score/{name}" for name in names), f"verify/{STUDY_SAMPLE}", *disjoint],
            row={"model": train.model, **row._asdict()},
            arms=steps.arm_labels(steps.study.arms),
            held_out=training.held_out,
            seed=steps.config.seed,
        )
    steps.add(
        "table5", after=[f"training_cell/{one.recipe}/{one.sampler}" for one in training.rows]
    )


def _sample(steps: Steps, sampler: str) -> None:
    training, sample = steps.study.training, sample_of(sampler)
    avoided = f"{'sample' if steps.study.trains_on_own_data else 'dataset'}/{STUDY_SAMPLE}"
    questions.add_sample(steps, sample, "train", sampler, steps.config.train.size, [avoided])
    steps.add(f"disjoint/{sample}", after=[f"sample/{sample}", f"sample/{STUDY_SAMPLE}"])
    for generator in dict.fromkeys(arm.generator for arm in training.arms):
        questions.add_rewrite(steps, sample, generator)
    steps.add(
        f"verify/{sample}",
        after=[*steps.rewriting(sample, training.arms), *verdicts.add_by_models(steps, sample)],
        arms=steps.arm_labels(training.arms),
        verification={"by": "model" if training.verifiers else "none"},
    )


def _variant(steps: Steps, name: str, variant: Variant) -> None:
    train, base, row = steps.config.train, steps.study.training.model, variant.row
    model, pin = steps.model(train.model, "rewrite"), f"pin_model/{base}"
    if row.is_trained:
        branch, sample = f"{row.recipe}/{row.sampler}/{variant.seed}", sample_of(row.sampler)
        steps.add(
            f"train/{branch}",
            after=[pin, f"{'verify' if row.recipe == 'augmented' else 'sample'}/{sample}"],
            model=model,
            lora=train.model_dump(include=set(Lora.model_fields)),
            seed=variant.seed,
            stored=True,  # The first release's settings lack this, and had no checkpoint store.
        )
        pin = f"train/{branch}"
        folder = CHECKPOINT.format(trained=base, seed=variant.seed, **row._asdict())
        model = {"config": model["config"] | {"id": folder, "revision": None}}
    defence = train.defence if row.recipe == DEFENCE else None
    model = model | {"name": name, "defence": defence}
    answers.add_answers(steps, name, train.model, model, pin, groups=["closed"])
    answers.add_scores(steps, name, [f"gather/{name}"])
