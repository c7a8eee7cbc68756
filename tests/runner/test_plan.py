"""Which steps a change makes stale, worked out from the rules without running any."""

import os

import pytest

from flout.config.loading import load
from flout.runner import code
from flout.runner.launch import planned
from support import ROOT, data
from support.project import CONFIG

FROM_SCORES_ON = {
    *"cell significance tables pairs outcomes headline profile findings".split(),
    *"attrition agreement summary".split(),
}
FROM_REWRITES_ON = FROM_SCORES_ON | {*"rewrite verify answer gather judge score".split()}
LONG_AGO = (10**9, 10**9)


def digests(directory, **keys):
    launch = planned(load(ROOT / "config.yaml", [CONFIG, keys], directory), directory)
    return {step.name: step.digest for step in launch.plan.upstream(launch.names["PAPER"])}


@pytest.fixture
def stale(tmp_path):
    """The steps whose settings differ from the first ones, under further keys."""
    data.write_vqa(tmp_path / "my data")
    first = digests(tmp_path)
    return lambda **keys: {name for name, _ in digests(tmp_path, **keys).items() - first.items()}


def rules(steps):
    return {name.partition("/")[0] for name in steps}


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"sample": {"sampler": "question_type"}}, FROM_REWRITES_ON | {"sample"}),
        ({"rewriting": {"checks": {"visual": {"negated": False}}}}, FROM_REWRITES_ON),
        ({"scoring": {"mode": "official"}}, FROM_SCORES_ON | {"judge", "score"}),
        ({"remedies": ["warn", {"name": "firm", "system": "Be firm."}]}, set()),
        ({"budget_usd": 5, "cluster": {"partition": "cpu"}}, set()),
        ({"models": {"unused": {"backend": "transformers", "id": "x"}}}, set()),
    ],
)
def test_a_key_reruns_what_it_touches(stale, keys, expected):
    assert rules(stale(**keys)) == expected


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("data/samplers/random.py", FROM_REWRITES_ON | {"sample"}),
        ("data/samplers/question_type.py", set()),
        ("perturbations/by_rule/typos.py", set()),
        ("scoring/metrics.py", FROM_SCORES_ON | {"score"}),
    ],
)
def test_an_edit_reruns_the_steps_that_run_its_code(stale, monkeypatch, module, expected):
    usual, edited = code._named_hash, ROOT / "src/flout" / module
    assert edited.exists()
    monkeypatch.setattr(
        code, "_named_hash", lambda path: (module, "new") if path == edited else usual(path)
    )
    assert rules(stale()) == expected


def test_a_new_model_leaves_the_others_alone(stale):
    steps = stale(evaluate=["one", "two"])
    own = {f"{rule}/two" for rule in "pin_model gather judge score cell".split()}
    assert {step for step in steps if "/" in step} == own | {"answer/two/0"}


def test_a_further_arm_asks_no_generator_again(stale):
    steps = rules(stale(perturbations=["typos"]))
    assert {"perturb", "answer", "table7"} <= steps
    assert steps.isdisjoint({"sample", "rewrite"})


def test_data_that_was_only_touched_reruns_nothing(stale, tmp_path):
    for path in data.vqa_files(tmp_path / "my data"):
        path.touch()
    assert stale() == set()


@pytest.mark.parametrize(
    ("file", "keys", "step"),
    [
        ("one/model.safetensors", {}, "pin_model/one"),
        ("own.jinja", {"rewriting": {"templates": {"visual": "own.jinja"}}}, "rewrite/study/one"),
        ("my.py", {"perturbations": ["my.py:shout"]}, "perturb/study/shout"),
    ],
)
def test_new_content_under_an_old_date_is_noticed(tmp_path, file, keys, step):
    data.write_vqa(tmp_path / "my data")
    (path := tmp_path / file).parent.mkdir(exist_ok=True)
    found = []
    for version in "12":
        path.write_text(f"shout = lambda question, rng: '{{{{ question }}}} {version}'")
        os.utime(path, LONG_AGO)
        found.append(digests(tmp_path, **keys))
    assert [name for name in (step, "tables") if found[0][name] == found[1][name]] == []


def test_the_demo_has_few_jobs(tmp_path):
    launch = planned(load(ROOT / "config.yaml", [], tmp_path), tmp_path)
    assert len(launch.plan.upstream(launch.names["EVERYTHING"])) < 70
