"""Table 5 for a tiny model, with a fake hosted generator: locally, and on a SLURM cluster."""

import os
import re
import shutil
import subprocess
import time

import pandas as pd
import pytest

from flout.config.datasets import Demo
from flout.data.datasets import demo
from support import planted, tiny
from support.fake_server import KEYS, FakeServer
from support.project import Project, copy_checkout

pytestmark = [pytest.mark.real_models, pytest.mark.slow, pytest.mark.xdist_group("table5")]

TABLE = "results/table5.csv"
TRAIN = {"model": "tiny", "samplers": ["random"], "steps": 150, "learning_rate": 0.01}
# The first job to save its state waits there, so that it cannot end before it is cancelled.
WAIT_ONCE = """

def save_and_wait(self, save=State.save):
    import os, time

    save(self)
    try:
        os.symlink(os.environ["SLURM_JOB_ID"], "waiting")
    except FileExistsError:
        return
    time.sleep(600)


State.save = save_and_wait
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    root = tmp_path_factory.mktemp("table5")
    with FakeServer() as server, pytest.MonkeyPatch.context() as patch:
        for variable, key in KEYS.items():
            patch.setenv(variable, key)
        server.behave = planted.Planted(demo.load(Demo(kind="demo")))
        model = {"backend": "transformers", "id": str(tiny.llava(root / "tiny"))}
        model |= {"resources": {"cpus": 3, "mem_mb": 1500}, "answer": {"max_tokens": 2}}
        project = Project(root / "local", copy_checkout(root / "checkout"))
        project.configure(
            models={"tiny": model}
            | {name: server.entry("openai", name) for name in ("gpt", "claude")},
            generators=["gpt", "claude"],
            evaluate=["tiny"],
            modifiers=["visual"],
            controls=[],
            verification={"by": "none"},
            judge={"kind": "vqa"},
            train=TRAIN,
        )
        project.run(TABLE)
        yield project


def test_table_5_holds_what_the_checkpoints_predictions_imply(study):
    table = study.read("table5.csv").set_index("recipe")
    assert list(table.index) == ["untrained", "prompt", "original", "augmented"]
    assert set(table["held_out"]) == {"claude"}
    assert not (study.results / "perturbations/train-random/claude").exists()
    metrics = study.read("metrics/tiny+augmented+random+0.parquet")
    right = metrics.pivot(index="question_id", columns="arm", values="correct").astype(float)
    row = table.loc["augmented"]
    assert row["original"] > table.loc["untrained", "original"]
    for prefix, arm in {"": "gpt/visual", "held_out_": "claude/visual"}.items():
        expected = right[["original", arm]].dropna().mean().tolist()
        assert [row[f"{prefix}original"], row[f"{prefix}modified"]] == pytest.approx(
            expected, abs=1e-4
        )
    assert table["p"].notna().tolist() == [False, False, False, True]
    prompts = "".join(path.read_text() for path in study.directory.glob("cache/replies/*/*"))
    assert prompts.count("Ignore them.") == len(metrics)
    samples = [study.read(f"samples/{name}.parquet") for name in ("study", "train-random")]
    assert pd.merge(*samples, on="image_sha256").empty


def test_a_change_to_one_sampler_lists_only_its_branch_and_the_table(study):
    def planned():
        return set(re.findall(r"^ +log: logs/(?!settings)(.*)\.log", study.run(TABLE, "-n"), re.M))

    def assert_branch(sampler):
        jobs = planned()
        assert {job for job in jobs if sampler not in job} == {"table5"}
        assert f"train/tiny/augmented/{sampler}/0" in jobs

    assert planned() == set()
    code = study.checkout / "src/flout/data/samplers/random.py"
    before = code.read_text()
    try:
        code.write_text(before.replace(".head(", ".tail("))
        assert_branch("random")
        assert "table5" not in study.planned("results/report.html")
        code.write_text(before)
        study.configure(train=TRAIN | {"samplers": ["random", "diverse"]})
        assert_branch("diverse")
        study.configure(train=TRAIN, sample={"size": 20})
        assert "train" not in study.planned(TABLE)
    finally:
        code.write_text(before)
        study.configure(train=TRAIN, sample={})


@pytest.mark.long
def test_the_report_shows_table_5_once_it_is_built(study):
    study.run("results/report.html")
    assert "Does training remove it?" in (study.results / "report.html").read_text()


def has_slurm():
    return shutil.which("sinfo") and subprocess.run("sinfo", capture_output=True).returncode == 0


def test_on_slurm_a_cancelled_job_resumes_and_the_table_is_the_local_one(study, tmp_path):
    if not has_slurm():
        pytest.skip("there is no SLURM cluster; `tests/local-slurm start` starts one")
    project = Project(tmp_path, copy_checkout(tmp_path / "checkout"))
    with (project.checkout / "src/flout/training/state.py").open("a") as code:
        code.write(WAIT_ONCE)
    shutil.copy(study.config_file, project.config_file)
    project.configure(
        cluster={"partition": "cpu", "gpu_partition": "gpu", "hosted_on_submit_host": True}
    )

    def jobs():
        command = ["squeue", "-h", "-t", "all", "-o", "%i|%Z|%k|%P|%C|%m"]
        lines = subprocess.run(
            command, capture_output=True, text=True, check=True
        ).stdout.splitlines()
        return [fields for line in lines if (fields := line.split("|"))[1] == str(tmp_path)]

    process = project.start(
        TABLE, "--profile", "slurm", "--seconds-between-status-checks", "1", FLOUT_ALLOW_CPU="1"
    )
    os.set_blocking(process.stdout.fileno(), False)
    output, cancelled, deadline = b"", None, time.monotonic() + 600
    try:
        while process.poll() is None:
            assert time.monotonic() < deadline, output.decode()
            output += process.stdout.buffer.read() or b""
            if not cancelled and (waiting := tmp_path / "waiting").is_symlink():
                cancelled = next(job for job in jobs() if job[0] == str(waiting.readlink()))
                subprocess.run(["scancel", cancelled[0]], check=True)
                project.configure(evaluate=["no such model"])  # Jobs must not read it again.
            time.sleep(0.05)
    finally:
        process.terminate()
    assert process.returncode == 0, output.decode()

    assert (project.results / "table5.csv").read_text() == (
        study.results / "table5.csv"
    ).read_text()
    for recipe in ("original", "augmented"):
        weights = f"checkpoints/tiny/{recipe}/random/0/adapter_model.safetensors"
        assert (project.results / weights).read_bytes() == (study.results / weights).read_bytes()
    logs = "".join(path.read_text() for path in tmp_path.glob("logs/train/*/*/*/*.log"))
    starts = re.findall(r"from step (\d+) of 150.* Visible GPUs: \[\d\]", logs)
    assert sorted(starts) == ["0", "1"]
    queued = jobs()
    assert {re.match(r"rule_(\w+?)_wildcards", job[2])[1] for job in queued} == {"train", "answer"}
    assert {(job[3], job[4]) for job in queued} == {("gpu", "3")}
    assert sorted(job[5] for job in queued if job[2] == cancelled[2]) == ["3000M", "6000M"]
