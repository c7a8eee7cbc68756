"""What a job needs, which follows from the models that it asks."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from flout.config.models import HostedModel, LocalModel, ModelConfig, OtherModel, Resources
from flout.errors import ModelError, listing
from flout.runner import snakemake_internals
from flout.runner.locations import MODEL_PIN
from flout.runner.memory import LEAST_MB, needed_mb
from flout.runner.plan import Plan, Step
from flout.study import path_safe
from flout.study.design import Study

ON_SUBMIT_HOST = "_on_submit_host"
EVERY_LIBRARY = "study"
"""The conda env of a job that runs steps of several kinds."""
WITHOUT_LOCAL_MODELS = Resources(gpus=0, cpus=1, mem_mb=2000, runtime=480)


def _resources(label: str, model: LocalModel | OtherModel) -> Resources:
    asked, memory = model.resources, LEAST_MB
    if isinstance(model, LocalModel):
        memory = asked.mem_mb or needed_mb(model, Path(MODEL_PIN.format(selected=path_safe(label))))
        asked = asked.model_copy(update={"gpus": 0} if model.device == "cpu" else {})
    return asked.model_copy(update={"mem_mb": asked.mem_mb or memory})


class Needs:
    """Snakemake directives for one rule. Each method takes a job's wildcards."""

    def __init__(
        self, study: Study, names: Callable[[Any], Iterable[str]], env_otherwise: str = "tables"
    ) -> None:
        self._study, self._names, self._env_otherwise = study, names, env_otherwise

    def models(self, wildcards: Any) -> list[ModelConfig]:
        return [self._study.config.models[name] for name in self._names(wildcards)]

    def _local(self, wildcards: Any) -> list[Resources]:
        names = self._names(wildcards)
        models = {name: self._study.config.models[name] for name in names}
        return [
            _resources(name, one)
            for name, one in models.items()
            if not isinstance(one, HostedModel)
        ]

    def _wants(self, wildcards: Any) -> Any:
        """The most of each resource that any of its models asks for."""
        local = self._local(wildcards) or [WITHOUT_LOCAL_MODELS]
        return Resources(
            **{name: max(getattr(one, name) for one in local) for name in Resources.model_fields}
        )

    def threads(self, wildcards: Any) -> int:
        return self._wants(wildcards).cpus

    def env(self, wildcards: Any) -> str:
        if Path(self._env_otherwise).stem == EVERY_LIBRARY:
            return self._env_otherwise
        remote = "hosted" if self.models(wildcards) else Path(self._env_otherwise).stem
        return f"../envs/{'local' if self._local(wildcards) else remote}.yaml"

    @property
    def stays_local(self) -> bool:
        """For a rule whose jobs all ask the same models: whether it skips a cluster's queue."""
        keeps_hosted = self._study.config.cluster.hosted_on_submit_host
        return all(isinstance(model, HostedModel) and keeps_hosted for model in self.models(None))

    def resources(self, memory_factor: int = 1) -> dict[str, Any]:
        cluster, wants = self._study.config.cluster, self._wants

        def turn(resource: str) -> Callable[[Any], int]:
            return lambda wildcards: int(
                any(m.resource == resource for m in self.models(wildcards))
            )

        def partition(wildcards: Any) -> str:
            return (wants(wildcards).gpus and cluster.gpu_partition) or cluster.partition or ""

        shared = {model.resource for model in self._study.selected_models}
        return {
            "nodes": 1,  # Else SLURM may spread a job's GPUs over machines.
            "gpu": lambda wildcards: wants(wildcards).gpus,
            "mem_mb": lambda wildcards, attempt: wants(wildcards).mem_mb * memory_factor * attempt,
            "runtime": lambda wildcards, attempt: wants(wildcards).runtime * attempt,
            **(
                {"slurm_partition": partition} if cluster.partition or cluster.gpu_partition else {}
            ),
            **({"slurm_account": cluster.account} if cluster.account else {}),
            **{resource: turn(resource) for resource in sorted(shared)},
        }


class Scheduling:
    """What the run as a whole needs."""

    def __init__(self, study: Study, plan: Plan | None = None) -> None:
        self._study, self._plan = study, plan

    @property
    def on_submit_host(self) -> str:
        """A pattern for the hosted models whose jobs stay off the cluster. Empty if none do."""
        config = self._study.config
        hosted = [
            name
            for name, label in self._study.pinned.items()
            if isinstance(config.models[label], HostedModel)
        ]
        return "|".join(map(re.escape, hosted)) if config.cluster.hosted_on_submit_host else ""

    drop_default_rate_limit = staticmethod(snakemake_internals.drop_default_rate_limit)

    def outlast_missing_votes(self, workflow: Any) -> None:
        """The job that waits for votes fails, and the run is to do all else."""
        if self._study.config.verification.asks_people:
            snakemake_internals.keep_going(workflow)

    def share_providers(self, workflow: Any) -> None:
        """Jobs on one provider take turns under any profile, unless --resources says otherwise."""
        for model in self._study.selected_models:
            if isinstance(model, HostedModel):
                snakemake_internals.limit_by_default(workflow, model.resource, 1)

    def steps(self, jobs: Iterable[Any]) -> list[Step]:
        """Those behind Snakemake's jobs."""
        plan = self._plan
        named = ((job.rule.name.removesuffix(ON_SUBMIT_HOST), job.wildcards) for job in jobs)
        return [
            plan.step(rule, dict(one.items())) for rule, one in named if plan and rule in plan.rules
        ]

    def kinds_of_work(self, jobs: Iterable[Any]) -> list[str]:
        """Whose libraries these jobs are likely to import, in the order in which they will."""
        steps, config = self.steps(jobs), self._study.config
        rules = {step.rule.name for step in steps}
        models = (config.models[label] for step in steps for label in step.models.values())
        is_needed = {
            "language": bool(rules & {"recorded", "rewrite", "control"}),
            "model": any(isinstance(one, LocalModel) for one in models),
            "statistics": "cell" in rules,
            "text model": "embed" in rules and config.text_model is not None,
            "report": "figures" in rules,
        }
        return [kind for kind, holds in is_needed.items() if holds]

    def check_keys(self, jobs: Iterable[Any]) -> None:
        """Name every key that these jobs need and the environment lacks."""
        problems = set()
        for label in {label for step in self.steps(jobs) for label in step.models.values()}:
            try:
                if isinstance(model := self._study.config.models[label], HostedModel):
                    model.api_key()
            except ModelError as error:
                problems.add(str(error))
        if problems:
            raise ModelError(listing("No job was started", sorted(problems)))
