"""From wordings to scored replies."""

from collections.abc import Sequence
from typing import Any

from flout import registry
from flout.runner.freshness.steps import Steps, template
from flout.study import GROUPS, STUDY_SAMPLE, path_safe


def add_pins(steps: Steps) -> None:
    for model, label in steps.study.pinned.items():
        config = steps.config.models[label]
        steps.add(
            f"pin_model/{model}",
            uses=[registry.BACKENDS[config.backend]],
            model=config.model_dump(
                mode="json", include={"backend", "id", "revision", "base_url", "token_env"}
            ),
            files=steps.weights(config.id),
        )
    _pin_judge(steps)


def add(steps: Steps) -> None:
    study, config = steps.study, steps.config
    for model in study.rows:
        references = ["references"] * (config.verification.references == "people")
        if config.is_recorded:
            add_scores(steps, model, ["recorded"])
        elif study.is_people(model):
            steps.add("people", after=[f"votes/{STUDY_SAMPLE}"], seed=config.seed)
            add_scores(steps, model, ["people"])
        else:
            label = study.labels[model]
            add_answers(steps, model, label, steps.model(label, "rewrite"), f"pin_model/{model}")
            add_scores(steps, model, [f"gather/{model}", *references])


def add_answers(
    steps: Steps,
    name: str,
    label: str,
    model: dict[str, Any],
    pin: str,
    groups: Sequence[str] = GROUPS,
) -> None:
    arms = steps.study.arms_answered_by(name)
    steps.add(
        f"answer/{name}",
        after=[pin, *steps.rewriting(STUDY_SAMPLE, arms)],
        uses=steps.backend(label),
        model=model,
        arms=steps.arm_labels(arms),
        groups=groups,
        shards=steps.config.shards,
    )
    steps.add(f"gather/{name}", after=[f"answer/{name}"])


def add_scores(steps: Steps, model: str, after: list[str]) -> None:
    judge, scoring = steps.config.judge, steps.config.scoring
    if reader := scoring.reader:
        steps.add(
            f"read_replies/{model}",
            after=[*after, f"pin_model/{path_safe(reader)}"],
            uses=steps.backend(reader),
            model=steps.model(reader, "answer", "rewrite"),
            template=template("reader", None, "scoring.reader"),
        )
        after = [f"read_replies/{model}"]
    steps.add(f"judge/{model}", after=[*after, "pin_judge"], kind=judge.kind, mode=scoring.mode)
    steps.add(f"score/{model}", after=[f"judge/{model}"], scoring=scoring.model_dump())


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
        files={path: sha256 for one in folders for path, sha256 in steps.weights(one).items()},
    )
