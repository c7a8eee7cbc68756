"""What must hold for every rule, as Snakemake itself has it."""

import pytest

from flout.config.loading import load
from flout.runner.declarations import leaves
from flout.runner.launch import planned
from support import ROOT, data
from support.project import CONFIG

SERVED = {"backend": "openai-compatible", "id": "served", "base_url": "http://127.0.0.1:9/v1"}
STUDY = {
    "models": {"far{x}": SERVED},
    "generators": ["one", "far{x}"],
    "evaluate": ["one", "far{x}"],
    "judge": {"kind": "llm", "model": "far{x}"},
    "scoring": {"reader": "far{x}"},
    "analysis": {"maxims_by": "far{x}"},
    "verification": {"by": "audit"},
    "remedies": ["warn", {"name": "terse {x}", "prompt": "{question} One word."}],
    "cluster": {"hosted_on_submit_host": True},
}


@pytest.fixture(scope="module")
def launch(tmp_path_factory):
    directory = tmp_path_factory.mktemp("rules")
    data.write_vqa(directory / "my data")
    return planned(load(ROOT / "config.yaml", [CONFIG, STUDY], directory), directory)


def test_every_rule_with_a_command_is_a_step_and_shows_its_log_env_and_memory(launch):
    rules = [rule for rule in launch.names["workflow"].rules if rule.shellcmd]
    assert {rule.name.removesuffix("_on_submit_host") for rule in rules} == set(launch.plan.rules)
    for rule in rules:
        written, name = rule.ruleinfo, rule.name.removesuffix("_on_submit_host")
        # First, so that a target outside the study gets a plain message.
        assert next(iter(written.input.kwpaths)) == "settings", name
        kind = "answer" if name == "answer_trials" else name
        assert written.log.paths[0].removesuffix(".log").split("/")[:2] == ["logs", kind]
        assert written.conda_env and "mem_mb" in written.resources[1], name


def test_snakemake_and_the_plan_agree_on_each_jobs_files_whatever_a_model_is_called(
    launch, monkeypatch
):
    monkeypatch.chdir(launch.plan.workspace.directory)
    for step in launch.plan.upstream(launch.names["EVERYTHING"]):
        rule = launch.names["workflow"].get_rule(step.rule.name)
        inputs, outputs = (
            rule.expand_input(step.wildcards)[0],
            rule.expand_output(step.wildcards)[0],
        )
        assert list(inputs) == [launch.offered[step.name], *step.reads]
        assert list(outputs) == list(leaves(step.outputs))
        params = rule.expand_params(step.wildcards, inputs, outputs, None)[0]
        assert dict(params.items()) == step.params


def test_only_a_hosted_models_jobs_stay_on_the_submit_host(launch):
    workflow = launch.names["workflow"]
    local = workflow.get_rule("answer_on_submit_host")
    assert local.ruleinfo.localrule and not workflow.get_rule("answer").ruleinfo.localrule
    kept = [
        one for one in launch.study.models if local.is_producer(f"results/shards/{one}/0.parquet")
    ]
    assert [launch.study.labels[one] for one in kept] == ["far{x}"]
    trials = workflow.get_rule("answer_trials_on_submit_host")
    assert kept == [
        one
        for one in launch.study.models
        if trials.is_producer(f"results/shards/{one}+remedy+warn/0.parquet")
    ]
