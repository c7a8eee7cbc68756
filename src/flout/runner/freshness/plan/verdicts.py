"""From rewrites to verdicts, by a model or by people."""

from typing import Any

from flout import registry
from flout.runner.freshness.steps import Steps, template
from flout.study import STUDY_SAMPLE


def add(steps: Steps) -> None:
    study, verification, sample = steps.study, steps.config.verification, STUDY_SAMPLE
    sources = add_by_models(steps, sample)
    if not steps.config.is_recorded:
        steps.add(
            f"tasks/{sample}",
            after=steps.rewriting(sample, study.arms),
            arms=steps.arm_labels(study.arms),
            seed=steps.config.seed,
            **_keys(steps, "task", "originals"),
        )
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


def add_by_models(steps: Steps, sample: str) -> list[str]:
    own, added = steps.config.verification.template, []
    for verifier, arms in steps.study.checking(sample).items():
        label = steps.study.labels[verifier]
        way = steps.config.models[label].rewrite
        added.append(name := f"verify_by_model/{sample}/{verifier}")
        steps.add(
            name,
            after=[*steps.rewriting(sample, arms), f"pin_model/{verifier}"],
            uses=[*steps.backend(label), registry.VERIFIERS[way]],
            model=steps.model(label, "answer"),
            arms=steps.arm_labels(arms),
            template=template("verify", own, "verification.template") if way == "prompt" else "",
        )
    return added


def _by_people(steps: Steps, sample: str) -> list[str]:
    verification, judged = steps.config.verification, steps.config.verification.task == "answer"
    steps.add(
        f"votes/{sample}",
        after=[f"tasks/{sample}"],
        # Not under `files`, which may not change in mid-run: raters may go on voting.
        stored=steps.files("verification.folder", sorted(verification.folder.glob("[!.]*.jsonl"))),
        verification=_keys(steps, "by", "folder", "checks", "exclude"),
    )
    steps.add(
        f"judge_votes/{sample}",
        after=[f"votes/{sample}", *["pin_judge"] * judged],
        kind=steps.config.judge.kind,
    )
    return [f"judge_votes/{sample}"]
