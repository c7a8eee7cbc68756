"""The gate refuses tables that are not current, and a run refuses new weights under an old name."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
import yaml
from click.testing import CliRunner

import flout
from flout.cli import main
from flout.errors import DataError
from support.scenes import write_gqa

MODEL = """
from pathlib import Path
from helpers.net import flip

def answer(prompt, image):
    with Path(__file__).with_name("calls.txt").open("a") as calls:
        calls.write("call\\n")
    is_flipped = Path(__file__).with_name("weights.txt").read_text() == "new"
    return flip("no" if "running" in prompt else "yes", is_flipped)

def other(prompt, image):
    return "no" if "running" in prompt else "yes"
"""
HELPER = (
    "def flip(word, really):\n    return {'yes': 'no', 'no': 'yes'}[word] if really else word\n"
)
QUESTIONS = [("Is the dog sleeping?", "yes"), ("Is the dog running?", "no")]
CONFIG = {
    "dataset": {"kind": "gqa", "path": "../gqa"},
    "models": {"mine": {"backend": "python", "id": "../m.py:answer"}},
    "evaluate": ["mine"],
    "modifiers": ["visual"],
    "controls": [],
    "judge": {"kind": "vqa"},
}
FLOUT = [sys.executable, "-c", "from flout.cli import main; main()"]
RUN = ["run", "results/headline.csv", "-d", "study", "--configfile", "mine.yaml"]
RUN += ["--config", "seed=3"]


def flout_in(folder, *line):
    done = subprocess.run([*FLOUT, *line], cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def run(folder, *more):
    return flout_in(folder, *RUN, *more)


def gate(folder):
    done = CliRunner().invoke(main, ["gate", "--max-drop", "30", "-d", str(folder / "study")])
    return done.exit_code, done.output


def take_calls(folder):
    count = len(path.read_text().split()) if (path := folder / "calls.txt").exists() else 0
    path.unlink(missing_ok=True)
    return count


def configure(folder, **keys):
    (folder / "mine.yaml").write_text(yaml.safe_dump(CONFIG | keys))


def replace_in(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def write_project(folder):
    write_gqa(folder / "gqa", images=40, questions=QUESTIONS)
    (folder / "helpers").mkdir()
    for name, text in {"m.py": MODEL, "helpers/net.py": HELPER, "weights.txt": "old"}.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def _once(tmp_path_factory):
    live = write_project(tmp_path_factory.mktemp("trust") / "live")
    configure(live)
    assert (done := run(live))[0] == 0, done
    assert take_calls(live) == 160
    shutil.copytree(live, live.with_name("snapshot"))
    return live


@pytest.fixture
def folder(_once):
    shutil.rmtree(_once, ignore_errors=True)
    return shutil.copytree(_once.with_name("snapshot"), _once)


EDITS = {
    "sample/study: size": lambda one: configure(one, sample={"size": 70}),
    "val_balanced_questions.json": lambda one: replace_in(
        one / "gqa/val_balanced_questions.json", "sleeping", "resting"
    ),
    "sample/study: images": lambda one: shutil.copy(
        one / "gqa/images/v1.jpg", one / "gqa/images/v2.jpg"
    ),
    "helpers/net.py": lambda one: replace_in(one / "helpers/net.py", "really", "truly"),
    "is not valid YAML": lambda one: (one / "mine.yaml").write_text("evaluate: ["),
    "mine.yaml, is gone": lambda one: (one / "mine.yaml").unlink(),
    "no record of a run": lambda one: (one / "study/cache/last-run.json").unlink(),
}


@pytest.mark.xdist_group("trust")
class TestAFinishedStudy:
    @pytest.mark.parametrize("cause", EDITS)
    def test_the_gate_refuses_an_edit_that_has_not_been_run(self, folder, cause):
        EDITS[cause](folder)
        code, said = gate(folder)
        assert (code, cause in said) == (1, True), said

    @pytest.mark.parametrize("cause", [*list(EDITS)[:2], "helpers/net.py"])
    def test_results_refuses_it_too(self, folder, cause):
        assert len(flout.Results(folder / "study").table("headline")) == 2
        EDITS[cause](folder)
        with pytest.raises(DataError, match="is from earlier settings"):
            flout.Results(folder / "study").table("headline")

    def test_the_gate_rereads_the_runs_own_config_and_neither_it_nor_a_dry_run_asks(self, folder):
        (folder / "study/config.yaml").write_text("seed: 9")
        (folder / "mine.yaml").write_text(f"# A comment.\n{(folder / 'mine.yaml').read_text()}")
        assert "Nothing to be done" in run(folder, "-n")[1]
        assert run(folder, "evaluate=[nobody]", "-n")[0] == 1
        assert gate(folder)[0] == 0
        assert take_calls(folder) == 0

    @pytest.mark.parametrize("more", [["evaluate=[nobody]"], ["--cores", "many"]])
    def test_the_gate_refuses_after_a_run_that_failed_before_any_job(self, folder, more):
        assert run(folder, *more)[0] == 1
        assert gate(folder)[0] == 1
        assert run(folder, "--no-check")[0] == 0
        assert (gate(folder)[0], take_calls(folder)) == (0, 0)

    def test_new_weights_stop_the_run_and_the_gate_until_they_are_named(self, folder):
        code, said = run(folder)
        assert (code, take_calls(folder)) == (0, 99), said
        assert json.loads((folder / "study/results/checks/mine.json").read_text())["calls"] == 99

        (folder / "weights.txt").write_text("new")
        code, said = run(folder)
        assert (code, "mine seems to have new weights" in said) == (1, True), said
        assert take_calls(folder) == 100
        assert gate(folder)[0] == 1
        assert run(folder, "--no-check")[0] == 0
        assert "mine seems to have new weights" in gate(folder)[1]

        configure(folder, models={"mine": CONFIG["models"]["mine"] | {"revision": "2"}})
        assert run(folder)[0] == 0
        assert take_calls(folder) == 160
        assert pd.read_csv(folder / "study/results/headline.csv").loc[0, "original"] == 0
        assert len(list(folder.glob("study/cache/replies/*"))) == 2

        (folder / "weights.txt").write_text("old")
        checked = {"revision": "2", "check_weights": True}
        configure(folder, models={"mine": CONFIG["models"]["mine"] | checked})
        assert "mine seems to have new weights" in run(folder)[1]
        assert (take_calls(folder), gate(folder)[0]) == (100, 1)

    def test_a_locked_study_is_named_in_the_advice(self, folder):
        (locks := folder / "study/.snakemake/locks").mkdir(exist_ok=True)
        (locks / "0.output.lock").write_text("results/headline.csv\n")
        (folder / "study/results/headline.csv").unlink()
        assert f"flout run --unlock -d {folder.resolve() / 'study'}\n" in run(folder)[1]

    def test_a_run_stops_if_it_has_no_stored_reply_to_check_against(self, folder):
        shutil.rmtree(folder / "study/cache/replies")
        code, said = run(folder)
        assert (code, "cannot be checked for new weights" in said) == (1, True), said

    def test_the_gate_follows_a_link_to_another_checkpoint(self, folder):
        shutil.copytree(folder / "helpers", folder / "other")
        (folder / "helpers").rename(folder / "first")
        (folder / "helpers").symlink_to("other")
        assert gate(folder)[0] == 1

    @pytest.mark.long
    def test_a_project_that_has_moved_asks_nothing_but_the_check(self, folder, tmp_path):
        moved = shutil.move(folder, tmp_path / "moved")
        (moved / "notes.py").write_text("")
        assert run(moved)[0] == 0
        assert (take_calls(moved), gate(moved)[0]) == (99, 0)


@pytest.mark.parametrize(
    "more",
    [[], pytest.param(["--verbose"], marks=pytest.mark.long)],
    ids=["the command", "snakemake itself"],
)
def test_no_call_is_made_five_seconds_after_a_kill(tmp_path, server, more):
    write_gqa(tmp_path / "gqa", images=100, questions=QUESTIONS)
    configure(tmp_path, models={"mine": server.entry("openai-compatible", concurrency=2)})
    server.latency = 0.2
    process = subprocess.Popen(
        [*FLOUT, *RUN, *more],
        cwd=tmp_path,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # As a shell leaves it for a command in the background.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN),
    )
    while server.calls.total() < 6:
        assert process.poll() is None
        time.sleep(0.05)
    os.kill(process.pid, signal.SIGKILL)
    killed = time.monotonic()
    time.sleep(6)
    process.wait()
    assert server.arrivals[-1][0] - killed < 5
    stored = [one.read_text() for one in tmp_path.glob("study/cache/replies/*/*.jsonl")]
    assert "".join(stored).count("\n") == server.calls.total() < 400
    assert gate(tmp_path)[0] == 1


def test_ctrl_c_ends_in_one_sentence_and_loses_no_reply(tmp_path, server):
    write_gqa(tmp_path / "gqa", images=100, questions=QUESTIONS)
    configure(tmp_path, models={"mine": server.entry("openai-compatible", concurrency=2)})
    server.latency = 0.2
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen([*FLOUT, *RUN], cwd=tmp_path, text=True, **pipes) as process:
        while server.calls.total() < 6:
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        [said] = process.stderr.readlines()
    assert (process.returncode, "The run was interrupted" in said) == (1, True)
    stored = [one.read_text() for one in tmp_path.glob("study/cache/replies/*/*.jsonl")]
    assert "".join(stored).count("\n") == server.calls.total() < 400


def test_a_revision_vouches_for_one_line_and_a_gate_checks_every_model(tmp_path):
    def measure(name, *more):
        line = ["measure", f"python:m.py:{name}", "--data", "gqa", "--perturbation", "courtesy"]
        return flout_in(folder, *line, "-d", "study", *more)

    folder, refusal = write_project(tmp_path), "m.py:answer seems to have new weights"
    assert measure("answer", "--revision", "r1", "--size", "40")[0] == 0
    take_calls(folder)
    assert (measure("answer", "--revision", "r1")[0], take_calls(folder)) == (0, 0)
    (folder / "weights.txt").write_text("new")
    assert refusal in flout_in(folder, "run", "-d", "study")[1]
    assert refusal in measure("answer", "--revision", "r1")[1]
    assert refusal in measure("other", "--max-drop", "50")[1]
    assert gate(folder)[0] == 1
