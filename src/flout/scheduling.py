"""What a job needs, which follows from the models that it asks."""

from collections.abc import Callable, Iterable
from typing import Any

from flout.config.models import HostedModel, LocalModel, ModelConfig
from flout.errors import ModelError, listing
from flout.study import Study

LOCAL_THREADS = 8


class Needs:
    """Snakemake directives for one rule. Each method takes a job's wildcards."""

    def __init__(
        self, study: Study, names: Callable[[Any], Iterable[str]], env_otherwise: str = "tables"
    ) -> None:
        self._study, self._names, self._env_otherwise = study, names, env_otherwise

    def models(self, wildcards: Any) -> list[ModelConfig]:
        return [self._study.config.models[name] for name in self._names(wildcards)]

    def _is_local(self, wildcards: Any) -> bool:
        return any(isinstance(model, LocalModel) for model in self.models(wildcards))

    def threads(self, wildcards: Any) -> int:
        return LOCAL_THREADS if self._is_local(wildcards) else 1

    def env(self, wildcards: Any) -> str:
        remote = "hosted" if self.models(wildcards) else self._env_otherwise
        return f"../envs/{'local' if self._is_local(wildcards) else remote}.yaml"

    def resources(self) -> dict[str, Callable[[Any], int]]:
        def memory(wildcards: Any) -> int:
            return 8000 if self._is_local(wildcards) else 2000

        def turn(resource: str) -> Callable[[Any], int]:
            return lambda wildcards: int(
                any(m.resource == resource for m in self.models(wildcards))
            )

        shared = {model.resource for model in self._study.selected_models}
        return {"mem_mb": memory} | {resource: turn(resource) for resource in sorted(shared)}


class Scheduling:
    def __init__(self, study: Study) -> None:
        def named(wildcard: str) -> Callable[[Any], list[str]]:
            # A name outside the study is refused by the rule's inputs, with a better message.
            return lambda wildcards: [
                label for name, label in study.asked.items() if name == wildcards[wildcard]
            ]

        judge_env = "local" if study.config.judge.kind == "embedding" else "tables"
        self._study = study
        self.pin_model = Needs(study, named("selected"))
        self.rewrite = Needs(study, named("generator"))
        self.answer = Needs(study, named("model"))
        self.judge = Needs(study, lambda wildcards: study.config.judge_models, judge_env)
        self.verify_by_model = Needs(study, named("verifier"))
        self.paraphrase = Needs(study, lambda wildcards: filter(None, [study.config.paraphraser]))
        tagger = study.config.analysis.maxims_by
        self.maxims = Needs(study, lambda wildcards: filter(None, [tagger]), "analysis")
        self.text_env = f"../envs/{'text' if study.config.text_model else 'analysis'}.yaml"
        is_judged = study.config.verification.task == "answer"
        self.judge_votes = self.judge if is_judged else Needs(study, lambda wildcards: ())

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
        for job in (job for job in jobs if job.rule.name in asking):
            for model in asking[job.rule.name].models(job.wildcards):
                try:
                    if isinstance(model, HostedModel):
                        model.api_key()
                except ModelError as error:
                    problems.add(str(error))
        if problems:
            raise ModelError(listing("No job was started", sorted(problems)))
