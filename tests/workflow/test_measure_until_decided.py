"""`flout measure --max-drop` through real runs."""

import json

import pandas as pd
import pytest
import yaml

from early_gate_calls import MEASURE, calls, flout, write

pytestmark = pytest.mark.slow

TWO_WAYS = ("--perturbation", "false_context", "--perturbation", "pushback")


def gate(folder, *options):
    done = flout(folder, "gate", "-d", "flout-study", "--json", *options)
    said = json.loads(done.stdout)
    assert said["exit_code"] == done.returncode
    return said


def unmarked(results):
    """What a user might publish, and does not say that the run stopped."""
    files = [one for one in results.iterdir() if one.is_file()]
    files += [*results.glob("typeset/*"), *results.glob("figures/*.svg")]
    return [one.name for one in files if "stopped early" not in one.read_text().replace("_", " ")]


def test_a_weak_model_fails_early_and_all_its_tables_say_so(tmp_path):
    write(tmp_path, 700, has_open=False)
    done = flout(tmp_path, *MEASURE, *TWO_WAYS, "--max-drop", "5")
    assert done.returncode == 3, done.stdout + done.stderr
    results = tmp_path / "flout-study/results"
    size = pd.read_csv(results / "looks.csv")["size"].max()
    assert size <= 140 and len(calls(tmp_path)) == 3 * size
    assert f"stopped early, at {size} of 700 questions" in done.stdout
    assert unmarked(results) == []
    said = gate(tmp_path, "--max-drop", "5")
    assert (said["exit_code"], said["stopped_early"]["size"]) == (3, size)


@pytest.mark.long
def test_a_stopped_study_is_replayed_and_goes_on_without_buying_a_reply_twice(tmp_path):
    write(tmp_path, 300, has_open=True)
    study, line = tmp_path / "flout-study", (*MEASURE, *TWO_WAYS, "--revision", "1")
    assert flout(tmp_path, *line, "--max-drop", "80").returncode == 0
    assert len(calls(tmp_path)) < 3 * 300
    assert gate(tmp_path, "--max-drop", "80")["exit_code"] == 0
    assert gate(tmp_path, "--max-drop", "90")["exit_code"] == 4

    flout(tmp_path, "bundle", "study.zip", "-d", study).check_returncode()
    assert "byte for byte" in flout(tmp_path, "replay", "study.zip", "-d", "again").stdout
    assert unmarked(tmp_path / "again/results") == []
    assert flout(tmp_path, "gate", "-d", "again", "--max-drop", "90").returncode == 4

    keys = yaml.safe_load((study / "config.yaml").read_text())
    (study / "config.yaml").write_text(yaml.safe_dump(keys | {"judge": {"kind": "vqa"}}))
    assert gate(tmp_path, "--max-drop", "80")["exit_code"] == 1

    assert flout(tmp_path, *line).returncode == 0
    assert len(calls(tmp_path)) == len(set(calls(tmp_path))) == 3 * 300
    assert not list(study.glob("results/**/looks.*"))
    assert "profile.csv" in unmarked(study / "results")
    assert not any("stopped" in one.read_text() for one in study.glob("results/*.csv"))
    said = gate(tmp_path, "--max-drop", "90")
    assert (said["exit_code"], said["stopped_early"]) == (0, None)
