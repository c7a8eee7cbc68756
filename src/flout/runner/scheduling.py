"""What a job needs, which follows from the models that it asks."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from flout.config.models import HostedModel, LocalModel, ModelConfig, OtherModel, Resources
from flout.config.schema import Config
from flout.errors import ModelError, listing
from flout.runner.declarations import Ask, any_of
from flout.runner.locations import MODEL_PIN
from flout.runner.memory import LEAST_MB, needed_mb
from flout.runner.plan import Step, asked_model, label_of
from flout.study import path_safe
from flout.study.design import Study

WITHOUT_LOCAL_MODELS = Resources(gpus=0, cpus=1, mem_mb=2000, runtime=480)


def _resources(label: str, model: LocalModel | OtherModel) -> Resources:
    asked, memory = model.resources, LEAST_MB
    if isinstance(model, LocalModel):
        memory = asked.mem_mb or needed_mb(model, Path(MODEL_PIN.format(selected=path_safe(label))))
        asked = asked.model_copy(update={"gpus": 0} if model.device == "cpu" else {})
    return asked.model_copy(update={"mem_mb": asked.mem_mb or memory})


class Needs:
    """The directives of a rule that asks these models. Most are functions of a job's wildcards."""

    def __init__(self, study: Study, *asks: Ask, env: str = "../envs/tables.yaml") -> None:
        """`env` serves if the study has none of the models."""
        self._study, self._asks, self._env_otherwise = study, asks, env

    def _names(self, wildcards: Any) -> list[str]:
        return list(filter(None, (label_of(self._study, ask, wildcards) for ask in self._asks)))

    def pins(self, wildcards: Any) -> list[str]:
        models = (asked_model(self._study, ask, wildcards) for ask in self._asks)
        return [model["pin"] for model in models if model]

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


def hosted_on_submit_host(study: Study, names: Iterable[str]) -> str:
    """A wildcard constraint: those of the models whose jobs stay off a cluster's queue."""
    return any_of(one for one in names if Needs(study, Ask(study.model_label(one))).stays_local)


def check_keys(steps: Sequence[Step], config: Config) -> None:
    """Name every key that these steps need and the environment lacks."""
    problems = set()
    for model in _asked(steps, config):
        try:
            if isinstance(model, HostedModel):
                model.api_key()
        except ModelError as error:
            problems.add(str(error))
    if problems:
        raise ModelError(listing("No job was started", sorted(problems)))


def _asked(steps: Sequence[Step], config: Config) -> list[ModelConfig]:
    return [config.models[one] for one in {one for step in steps for one in step.models.values()}]
