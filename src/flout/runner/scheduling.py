"""What a job needs, which follows from the models that it asks."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from flout.config.models import HostedModel, LocalModel, ModelConfig, Resources
from flout.errors import ModelError, listing
from flout.study.design import Study

WITHOUT_LOCAL_MODELS = Resources(gpus=0, cpus=1, mem_mb=2000, runtime=480)


class Needs:
    """Snakemake directives for one rule. Each method takes a job's wildcards."""

    def __init__(
        self, study: Study, names: Callable[[Any], Iterable[str]], env_otherwise: str = "tables"
    ) -> None:
        self._study, self._names, self._env_otherwise = study, names, env_otherwise

    def models(self, wildcards: Any) -> list[ModelConfig]:
        return [self._study.config.models[name] for name in self._names(wildcards)]

    def _local(self, wildcards: Any) -> LocalModel | None:
        models = [model for model in self.models(wildcards) if isinstance(model, LocalModel)]
        return max(models, key=lambda model: model.resources.mem_mb, default=None)

    def _wants(self, wildcards: Any) -> Resources:
        model = self._local(wildcards)
        if model is None:
            return WITHOUT_LOCAL_MODELS
        return model.resources.model_copy(update={"gpus": 0} if model.device == "cpu" else {})

    def threads(self, wildcards: Any) -> int:
        return self._wants(wildcards).cpus

    def env(self, wildcards: Any) -> str:
        remote = "hosted" if self.models(wildcards) else self._env_otherwise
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
    def __init__(self, study: Study) -> None:
        config = study.config
        labels = study.pinned | dict.fromkeys(study.training.variants, config.train.model)

        def named(wildcard: str) -> Needs:
            # A name outside the study is refused by the rule's inputs, with a better message.
            return Needs(study, lambda wildcards: filter(None, [labels.get(wildcards[wildcard])]))

        def always(*names: str | None, env: str = "tables") -> Needs:
            return Needs(study, lambda wildcards: filter(None, names), env)

        self._study = study
        self.pin_model, self.rewrite = named("selected"), named("generator")
        self.answer, self.verify_by_model = named("model"), named("verifier")
        self.train = named("trained")
        self.judge = always(
            *config.judge_models, env="text" if config.judge.kind == "embedding" else "tables"
        )
        self.judge_votes = self.judge if config.verification.task == "answer" else always()
        self.paraphrase = always(config.paraphraser)
        self.read_replies = always(config.scoring.reader)
        self.maxims = always(config.analysis.maxims_by, env="analysis")
        self.text_env = f"../envs/{'text' if config.text_model else 'analysis'}.yaml"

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

    @staticmethod
    def drop_default_rate_limit(workflow: Any) -> None:
        """No study nears it, and under it each finished job wakes Snakemake once a second."""
        limit = workflow.scheduling_settings and workflow.scheduling_settings.max_jobs_per_timespan
        if limit and (limit.max_jobs, limit.timespan) == (100, 1):
            workflow.scheduling_settings.max_jobs_per_timespan = None

    def outlast_missing_votes(self, workflow: Any) -> None:
        """The job that waits for votes fails, and the run is to do all else."""
        if self._study.config.verification.by == "people" and workflow.execution_settings:
            workflow.execution_settings.keep_going = True

    def share_providers(self, workflow: Any) -> None:
        """Jobs on one provider take turns under any profile, unless --resources says otherwise."""
        for model in self._study.selected_models:
            if isinstance(model, HostedModel) and model.resource not in workflow.global_resources:
                workflow.register_resource(model.resource, 1)

    def check_keys(self, jobs: Iterable[Any]) -> None:
        """Name every key that these jobs need and the environment lacks."""
        asking = {
            rule: needs
            for rule, needs in vars(self).items()
            if isinstance(needs, Needs) and rule != "pin_model"
        }
        problems = set()
        for job in jobs:
            needs = asking.get(job.rule.name.removesuffix("_on_submit_host"))
            for model in needs.models(job.wildcards) if needs else ():
                try:
                    if isinstance(model, HostedModel):
                        model.api_key()
                except ModelError as error:
                    problems.add(str(error))
        if problems:
            raise ModelError(listing("No job was started", sorted(problems)))
