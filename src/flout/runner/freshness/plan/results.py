"""From scores and verdicts to cells and tables."""

from flout.runner.freshness.steps import Steps
from flout.study import CONTROL, STUDY_SAMPLE

VERIFY = f"verify/{STUDY_SAMPLE}"


def add(steps: Steps) -> None:
    study = steps.study
    for model in study.rows:
        steps.add(
            f"cell/{model}",
            after=[f"score/{model}", VERIFY],
            model=study.labels[model],
            is_people=study.is_people(model),
            own_verifiers=_same_weights(steps, model),
            generators={name: study.labels[name] for name in (*study.generators, CONTROL)},
            modifiers=dict(study.modifier_labels),
            seed=steps.config.seed,
        )
    models, arms = steps.labels(study.models), steps.arm_labels(study.answered_arms)
    scores = [f"score/{model}" for model in study.models]
    steps.add("significance", after=[f"cell/{row}" for row in study.rows], rows=study.rows)
    steps.add("tables", after=["significance"])
    steps.add("agreement", after=scores, models=models)
    steps.add("attrition", after=[*scores, VERIFY], models=models, arms=arms)
    steps.add(
        "summary",
        after=["significance", "verifiers"],
        models=models,
        arms=arms,
        judges=steps.config.judge_models,
    )


def _same_weights(steps: Steps, model: str) -> list[str]:
    """The verifiers that are this model, under whatever name."""
    study, models = steps.study, steps.config.models
    verifiers = [] if study.is_people(model) else steps.labels(study.checking(STUDY_SAMPLE))
    return [name for name in verifiers if models[name].id == models[study.labels[model]].id]
