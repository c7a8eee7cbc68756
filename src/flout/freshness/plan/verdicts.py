"""From rewrites to verdicts, by a model or by people."""

from typing import Any

from flout import registry
from flout.freshness.steps import Steps, template
from flout.study import UNTRUE


def add(steps: Steps, sample: str) -> None:
    study, verification = steps.study, steps.config.verification
    for verifier in study.verifier_models:
        _by_model(steps, sample, verifier)
    if not steps.config.is_recorded:
        steps.add(
            f"tasks/{sample}",
            after=steps.rewriting(sample, study.arms),
            arms=steps.arm_labels(study.arms),
            seed=steps.config.seed,
            **_keys(steps, "task", "originals"),
        )
    sources = [f"verify_by_model/{sample}/{verifier}" for verifier in study.verifier_models]
    if study.uses_votes:
        sources += _by_people(steps, sample)
    deciding = _keys(steps, "by", "votes", "rule", "threshold", "partial", "folder")
    steps.add(
        f"verify/{sample}",
        after=[*steps.rewriting(sample, study.answered_arms), *sources],
        arms=steps.arm_labels(study.answered_arms),
        verification=deciding,
    )
    steps.add("verifiers", after=sources, verification=deciding)
    if verification.by == "people":
        steps.add(f"await_votes/{sample}", after=[f"verify/{sample}"])
    if verification.references == "people":
        steps.add("references", after=[f"votes/{sample}"])


def _keys(steps: Steps, *names: str) -> dict[str, Any]:
    return steps.config.verification.model_dump(mode="json", include=set(names))


def _by_model(steps: Steps, sample: str, verifier: str) -> None:
    label = steps.study.labels[verifier]
    way, arms = steps.config.models[label].rewrite, [*steps.study.arms_checked_by(verifier), UNTRUE]
    own = steps.config.verification.template
    steps.add(
        f"verify_by_model/{sample}/{verifier}",
        after=[*steps.rewriting(sample, arms), f"pin_model/{verifier}"],
        uses=[*steps.backend(label), registry.VERIFIERS[way]],
        model=steps.model(label, "answer"),
        arms=steps.arm_labels(arms),
        template=template("verify", own, "verification.template") if way == "prompt" else "",
    )


def _by_people(steps: Steps, sample: str) -> list[str]:
    verification, judged = steps.config.verification, steps.config.verification.task == "answer"
    steps.add(
        f"votes/{sample}",
        after=[f"tasks/{sample}"],
        files=steps.files("verification.folder", sorted(verification.folder.glob("[!.]*.jsonl"))),
        verification=_keys(steps, "by", "folder", "checks", "exclude"),
    )
    steps.add(
        f"judge_votes/{sample}",
        after=[f"votes/{sample}", *["pin_judge"] * judged],
        kind=steps.config.judge.kind,
    )
    return [f"judge_votes/{sample}"]
