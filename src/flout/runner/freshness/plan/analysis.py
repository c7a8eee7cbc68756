"""From rewrites and cells to the analyses and the report."""

from typing import Any

from flout.runner.freshness.steps import Steps, template
from flout.study import STUDY_SAMPLE, path_safe

PRIVATE = {"verification": {"page", "exclude"}, "models": True, "cluster": True, "budget_usd": True}
"""A report is passed around, so it holds no completion code, rater's id or unused model."""


def add(steps: Steps, with_table5: bool) -> None:
    study, config = steps.study, steps.config
    arms, written = steps.arm_labels(study.arms), steps.rewriting(STUDY_SAMPLE, study.arms)
    models, text_model = steps.labels(study.models), config.text_model
    steps.add(
        "pairs",
        after=[*(f"score/{model}" for model in study.models), f"verify/{STUDY_SAMPLE}"],
        models=models,
        arms=steps.arm_labels(study.answered_arms),
    )
    steps.add(
        "pin_text_model",
        model=text_model and text_model.model_dump(),
        files=text_model and steps.weights(text_model.id),
    )
    steps.add("embed", after=[*written, "pin_text_model"], arms=arms)
    steps.add("cluster", after=["embed"], seed=config.seed)
    tagger = config.analysis.maxims_by
    steps.add(
        "maxims",
        after=[*written, *([f"pin_model/{path_safe(tagger)}"] if tagger else [])],
        uses=steps.backend(tagger) if tagger else [],
        arms=arms,
        model=tagger and steps.model(tagger, "answer", "rewrite"),
        template=tagger and template("maxim", None, "analysis"),
    )
    steps.add("families", after=["pairs", "cluster", "maxims"], seed=config.seed)
    steps.add("claims", after=["pairs", "embed"])
    steps.add(
        "breakdowns", after=["pairs"], seed=config.seed, effect_pct=config.analysis.effect_pct
    )
    table5 = ["table5"] * with_table5
    steps.add("cost", after=["significance", "verifiers", "maxims", *table5])
    steps.add("figures", after=["significance", "breakdowns", "attrition", "cluster"])
    steps.add("typeset", after=["significance", "families", *table5])
    steps.add(
        "write_report",
        after=["figures", "families", "claims", "cost"],
        models=models,
        pinned=list((study.pinned if with_table5 else study.asked).values()),
        config=_config(steps, with_table5),
        prompts=_prompts(steps),
    )


def _config(steps: Steps, with_table5: bool) -> dict[str, Any]:
    asked = steps.study.pinned if with_table5 else steps.study.asked
    names = [*asked.values(), *steps.config.judge_models]
    shown = steps.config.model_dump(mode="json", exclude=PRIVATE)  # type: ignore[arg-type]
    if not with_table5:
        del shown["train"]
    return shown | {"models": {name: steps.model(name)["config"] for name in names}}


def _prompts(steps: Steps) -> dict[str, str]:
    """The templates that the steps so far use."""
    prompts: dict[str, str] = {}
    for name, settings in steps.settings.items():
        prompts |= settings.get("templates", {})
        if text := settings.get("template") or settings.get("judge", {}).get("template"):
            prompts[name.partition("/")[0].removeprefix("pin_")] = text
    return prompts
