"""The study that a line of `flout measure` makes, or adds to."""

from importlib import import_module

import pytest
import yaml
from click.testing import CliRunner

from flout.cli import main
from flout.config.loading import load
from flout.config.weights import hides_its_weights
from flout.errors import ConfigError
from flout.study.design import Study
from support import ROOT
from support.scenes import write_gqa

MODEL = "python:my.py:answer"
RULE_WRITTEN = {
    *("courtesy", "backstory", "casual", "typos", "roundabout", "leading", "false_context"),
    *("doubt", "pushback", "helpful", "true_context", "correction", "again", "instructions"),
}


@pytest.fixture
def measure(tmp_path, monkeypatch):
    """Gives the study, or what a line that failed has printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(import_module("flout.cli.measure"), "_run", lambda *_, **__: None)
    (tmp_path / "my.py").write_text("def answer(prompt, image): ...\ndef shout(question, rng): ...")
    rows = [f"{n}.png,Is it red?,yes,line {n % 2},{n}" for n in range(101)]
    (tmp_path / "my.csv").write_text("\n".join(["image,question,answer,Product Line,sku", *rows]))

    def run(*line, data="my.csv"):
        done = CliRunner().invoke(main, ["measure", *line, "--data", data])
        return (
            done.output if done.exit_code else study_of(written(tmp_path), tmp_path / "flout-study")
        )

    return run


def written(folder):
    return yaml.safe_load((folder / "flout-study/config.yaml").read_text())


def study_of(keys, folder):
    return Study.of(load(ROOT / "config.yaml", [keys], folder))


def ways(study):
    return {way.perturbation for way in study.ways.values()}


def test_a_table_gets_every_rule_written_way_and_no_other_model(measure):
    study = measure(MODEL)
    assert ways(study) == RULE_WRITTEN
    assert study.config.controls == ("blind",)
    assert list(study.pinned.values()) == ["my.py:answer"]
    assert "my.py:answer is not a `transformers` model" in study.training.obstacle


def test_gqa_gets_the_ways_from_graphs_too_and_is_narrowed_only_for_modifiers_alone(
    measure, tmp_path
):
    write_gqa(tmp_path / "gqa", images=1, questions=[("Is the dog sleeping?", "yes")])
    study = measure(MODEL, data="gqa")
    assert ways(study) == {*RULE_WRITTEN, "modifiers", "aside"} and study.has("needed")
    assert not study.config.sample.modifiable
    (tmp_path / "flout-study/config.yaml").unlink()
    study = measure(MODEL, "--perturbation", "modifiers", data="gqa")
    assert ways(study) == {"modifiers"} and study.config.sample.modifiable


def test_named_ways_and_columns_add_to_a_study_once(measure):
    assert ways(measure(MODEL, "--perturbation", "typos")) == {"typos"}
    for plug_in, column in [("my.py:shout", "Product Line"), ("./my.py:shout", "product_line")]:
        study = measure(MODEL, "--perturbation", plug_in, "--by", column)
        assert ways(study) == {"typos", "shout"}
        assert study.config.analysis.by == ("Product Line",)
    assert ways(measure(MODEL, "--generator", "blip")) == {"typos", "shout", "modifiers"}


def test_a_study_of_the_last_release_keeps_its_arms_until_more_are_asked_for(measure, tmp_path):
    earlier = {
        "models": {"my.py:answer": {"backend": "python", "id": "../my.py:answer"}},
        "evaluate": ["my.py:answer"],
        "dataset": {"kind": "table", "path": "../my.csv"},
        "controls": ["filler"],
        "generators": ["smolvlm-500m"],
    }
    (tmp_path / "flout-study").mkdir()
    (tmp_path / "flout-study/config.yaml").write_text(yaml.safe_dump(earlier))
    for more in ([], ["--generator", "smolvlm-500m"]):
        assert ways(measure(MODEL, *more)) == {"modifiers"}
        assert written(tmp_path) == earlier
    assert ways(measure(MODEL, "--perturbation", "all")) == {*RULE_WRITTEN, "modifiers"}


def prompts(study):
    return {one: study.config.models[one].answer.system for one in study.config.evaluate}


def test_each_system_prompt_of_a_model_has_a_row_of_its_own(measure):
    def line(*more, port=1):
        return measure("openai-compatible:m", "--base-url", f"http://127.0.0.1:{port}/v1", *more)

    assert prompts(line("--system", "Be {firm}.")) == {"m": "Be {firm}."}
    line()
    line("--system", "Be brief.")
    line("--system", "Be {firm}.")
    study = line("--system", "Be brief.", "--revision", "two", port=2)
    assert prompts(study) == {"m": "Be {firm}.", "m+no-system": None, "m+system": "Be brief."}
    places = {(one.base_url, one.revision) for one in study.selected_models}
    assert places == {("http://127.0.0.1:2/v1", "two")}


def test_a_revision_from_a_line_is_checked_in_later_runs(measure, tmp_path):
    def checked(*line):
        return [(one.revision, hides_its_weights(one)) for one in measure(*line).selected_models]

    assert checked(MODEL, "--revision", "r1") == checked(MODEL) == [("r1", True)]
    assert checked(MODEL, "--system", "Be brief.", "--revision", "r2") == [("r2", True)] * 2
    path = tmp_path / "flout-study/config.yaml"
    path.write_text(path.read_text().replace("check_weights: true", "check_weights: false"))
    assert checked(MODEL, "--revision", "r3") == checked(MODEL) == [("r3", False)] * 2


def test_a_revision_in_the_users_own_entry_is_trusted(measure, tmp_path):
    measure(MODEL)
    keys = written(tmp_path)
    keys["models"]["my.py:answer"]["revision"] = "r1"
    (tmp_path / "flout-study/config.yaml").write_text(yaml.safe_dump(keys))
    assert not any(map(hides_its_weights, measure(MODEL).selected_models))


def test_a_system_prompt_leaves_a_model_of_the_catalogue_as_it_is(measure):
    for line in (["--system", "Be firm."], [], ["--system", "Be firm."]):
        study = measure("smolvlm-500m", *line)
    assert prompts(study) == {"smolvlm-500m+system": "Be firm.", "smolvlm-500m": None}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (["--perturbation", "typo"], "Did you mean 'typos'"),
        (["--perturbation", "modifiers"], "--generator"),
        (["--perturbation", "aside"], "needs scene graphs"),
        (["--perturbation", "my.py:whisper"], "has no 'whisper'"),
        (["--by", "product"], "Did you mean 'product_line'"),
        (["--by", "SKU"], "101 values"),
    ],
)
def test_a_wrong_way_or_column_is_refused_and_not_kept(measure, tmp_path, line, message):
    assert message in measure(MODEL, *line)
    assert not (tmp_path / "flout-study/config.yaml").exists()


def test_without_generators_the_controls_that_need_modifiers_drop_out(tmp_path):
    study = study_of({"generators": [], "modifiers": [], "perturbations": ["typos"]}, tmp_path)
    assert study.config.controls == ("repeat", "blind")
    assert not study.arms and not study.verifiers


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, "nothing to compare"),
        ({"perturbations": ["typos"], "controls": ["filler"]}, "needs a generator"),
        ({"perturbations": ["helpful"], "sample": {"until_pct": 3}}, "no interval to watch"),
    ],
)
def test_a_study_without_generators_says_what_it_cannot_do(tmp_path, keys, message):
    with pytest.raises(ConfigError, match=message):
        study_of({"generators": [], **keys}, tmp_path)


def test_without_generators_or_evaluate_the_configs_own_models_are_measured(tmp_path):
    served = {"backend": "openai-compatible", "base_url": "http://127.0.0.1:1/v1"}
    keys = {
        "generators": [],
        "perturbations": ["doubt"],
        "models": {name: served | {"id": name} for name in ("mine", "rater")},
        "judge": {"kind": "llm", "model": "rater"},
    }
    assert list(study_of(keys, tmp_path).asked.values()) == ["mine"]
    assert study_of(keys | {"evaluate": ["blip"]}, tmp_path).models == ("blip",)


def test_the_limit_of_a_gate_lasts_for_one_line(measure, monkeypatch):
    monkeypatch.setattr(import_module("flout.cli.measure"), "_gated", lambda *_: 0)
    assert measure(MODEL, "--size", "90", "--max-drop", "0").config.sample.grown_by == "max_drop"
    sample = measure(MODEL).config.sample
    assert (sample.size, sample.max_drop) == (90, None)
    assert "expected a number" in measure(MODEL, "--max-drop", "nan")
