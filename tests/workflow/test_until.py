"""`sample.until_pct` and `sample.max_drop` through real runs."""

import shutil
import subprocess
import sys

import pytest
from PIL import Image

from support import tables
from support.fake_server import CALL_USD, PRICE
from support.project import Project, make_project

pytestmark = pytest.mark.slow


def write_questions(folder, count):
    rows = []
    for number in range(count):
        Image.new("RGB", (8, 8), (number // 2, 0, 0)).save(folder / f"{number // 2}.png")
        rows.append([f"{number // 2}.png", f"Is the dog number {number} asleep?", "yes"])
    tables.write(folder / "q.csv", ["image", "question", "answers"], rows)
    return {"kind": "table", "path": "q.csv"}


@pytest.mark.long
def test_it_stops_on_width_with_the_calls_and_tables_of_a_study_of_that_size(tmp_path):
    project = make_project(tmp_path)
    project.configure(
        dataset=write_questions(project.directory, 500),
        sample={"sampler": "random", "size": 450, "until_pct": 11},
        controls=["filler", "untrue"],
        verification={"by": "model", "model": "two"},
    )
    project.run("all")
    growth, [headline] = (
        project.read("growth.csv"),
        project.read("headline.csv").query("n > 0").itertuples(),
    )
    size = int(growth["size"].iloc[-1])
    assert 100 < size == len(project.read("samples/study.parquet")) < 450
    assert list(growth["within_pct"] <= 11) == [False] * (len(growth) - 1) + [True]
    assert growth["within_pct"].iloc[-1] == pytest.approx(
        (headline.ci_high - headline.ci_low) / 2, abs=0.01
    )
    assert "Significance played no part" in (project.results / "report.html").read_text()
    assert "grow" not in set(project.read("cost.csv")["stage"])
    assert project.planned("all") == {}

    grown, calls = project.tables(), [one for one in project.take_calls() if "prompt" in one]
    project.run("results/growth.csv", "--forcerun", "grow")
    assert project.read("growth.csv").equals(growth)
    assert project.take_calls() == []

    shutil.rmtree(project.directory / "cache")
    project.configure(sample={"sampler": "random", "size": size})
    project.run()
    assert project.tables() == grown
    assert sum("prompt" in one for one in project.take_calls()) == len(calls)


def test_a_budget_ends_it_with_a_whole_study_and_a_higher_one_goes_on(tmp_path, server):
    project = Project(tmp_path)
    server.behave = lambda call, times: "Yes." if hash(call) % 4 else "No."
    rewrites = [
        [f"Is the dog number {n} asleep?", f"Is the small dog number {n} asleep?"]
        for n in range(300)
    ]
    dataset = write_questions(tmp_path, 300)
    rows = [[n, f"{n // 2}.png", one[0], "yes"] for n, one in enumerate(rewrites)]
    tables.write(tmp_path / "q.csv", ["question_id", "image", "question", "answers"], rows)
    rows = [[n, "visual", one[1]] for n, one in enumerate(rewrites)]
    tables.write(tmp_path / "r.csv", ["question_id", "modifier", "modified_question"], rows)
    project.configure(
        dataset=dataset,
        sample={"sampler": "random", "size": 1000, "until_pct": 1},
        models={"m": server.entry("openai-compatible", price=PRICE, budget_tokens=30)},
        rewriting={"files": {"own": "r.csv"}},
        generators=["own"],
        evaluate=["m"],
        controls=[],
        verification={"by": "none"},
        judge={"kind": "vqa"},
        budget_usd=round(335 * CALL_USD, 6),
    )
    estimate = [sys.executable, "-c", "from flout.cli import main; main()", "estimate"]
    estimate += ["--directory", tmp_path, "--configfile", project.config_file]
    assert "at most 600" in subprocess.check_output(estimate, text=True)
    assert server.calls.total() == 0

    assert "at 150 questions because the budget allowed no more" in project.run()
    assert server.calls.total() == 300
    project.configure(budget_usd=10)
    assert "at 300 questions because the data ran out" in project.run()
    assert (len(server.calls), server.calls.total()) == (600, 600 + 99)  # With the weights' check.


@pytest.mark.long
def test_a_gate_that_stays_open_loads_its_model_once_and_gives_the_ordinary_tables(tmp_path):
    project = make_project(tmp_path)
    sample = {"sampler": "random", "size": 160}
    dataset = write_questions(project.directory, 200)
    project.configure(dataset=dataset, sample=sample | {"max_drop": 30})
    project.run()
    assert list(project.read("looks.csv")["size"]) == [64, 128, 160]
    assert sum("prompt" not in one for one in project.take_calls()) == 1
    in_steps = project.tables()
    project.configure(sample=sample)
    project.run()
    assert project.tables() == in_steps and project.take_calls() == []
