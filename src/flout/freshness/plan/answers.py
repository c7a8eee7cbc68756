"""From wordings to scored replies."""

from flout import registry
from flout.freshness.steps import Steps, template
from flout.study import STUDY_SAMPLE


def add_pins(steps: Steps) -> None:
    for model, label in steps.study.asked.items():
        config = steps.config.models[label]
        steps.add(
            f"pin_model/{model}",
            uses=[registry.BACKENDS[config.backend]],
            model=config.model_dump(mode="json", include={"backend", "id", "revision", "base_url"}),
            files=steps.weights(config.id),
        )
    _pin_judge(steps)


def add(steps: Steps) -> None:
    config = steps.config
    for model in steps.study.rows:
        is_people = steps.study.is_people(model)
        references = config.verification.references == "people" and not is_people
        steps.add(
            f"judge/{model}",
            after=[_predictions(steps, model), "pin_judge", *["references"] * references],
            kind=config.judge.kind,
            mode=config.scoring.mode,
        )
        steps.add(f"score/{model}", after=[f"judge/{model}"], scoring=config.scoring.model_dump())


def _predictions(steps: Steps, model: str) -> str:
    """Add the steps that give a model's predictions, and name the last."""
    study, label = steps.study, steps.study.labels[model]
    if steps.config.is_recorded:
        return "recorded"
    if study.is_people(model):
        steps.add("people", after=[f"votes/{STUDY_SAMPLE}"], seed=steps.config.seed)
        return "people"
    steps.add(
        f"answer/{model}",
        after=[f"pin_model/{model}", *steps.rewriting(STUDY_SAMPLE, study.answered_arms)],
        uses=steps.backend(label),
        model=steps.model(label, "rewrite"),
        arms=steps.arm_labels(study.answered_arms),
        shards=steps.config.shards,
    )
    steps.add(f"gather/{model}", after=[f"answer/{model}"])
    return f"gather/{model}"


def _pin_judge(steps: Steps) -> None:
    judge, names = steps.config.judge, steps.config.judge_models
    judges = [judge.model_dump(mode="json", exclude={"template"})]
    folders = [judge.id] if judge.kind == "embedding" else []
    if judge.kind == "llm":
        text = template("judge", judge.template, "judge.template")
        shared = {"kind": judge.kind, "attempts": judge.attempts, "template": text}
        judges = [shared | {"model": steps.model(name, "answer", "rewrite")} for name in names]
        folders = [steps.config.models[name].id for name in names]
    steps.add(
        "pin_judge",
        uses=[registry.JUDGES[judge.kind], *(one for name in names for one in steps.backend(name))],
        judge=judges[0],
        second=judges[1] if len(judges) > 1 else None,
        files=[steps.weights(folder) for folder in folders],
    )
