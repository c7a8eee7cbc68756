"""A study that an earlier release made opens with no new call and no training."""

import shutil
import tarfile

import pandas as pd
import pytest

import flout
from flout.config.models import TILING_OFF
from flout.models.spending import Ledger
from support import ROOT
from support.fake_server import KEYS, FakeServer
from support.project import Project, copy_checkout
from support.released_study import PORT, TARGETS


def contents(folder, *patterns):
    paths = (path for pattern in patterns for path in folder.glob(pattern))
    return {path.relative_to(folder): path.read_bytes() for path in paths}


WORKED_OUT_ANEW = ["ci_low", "ci_high", "p_clustered", "p_holm", "reason", "margin_p"]
WORKED_OUT_ANEW += ["changed_low", "changed_high", "margin_low", "margin_high"]
"""The releases took these from other procedures, which could disagree with one another."""


def comparable(table, released):
    table = table[released.columns].drop(columns=WORKED_OUT_ANEW, errors="ignore")
    if "model_version" in table:
        table["model_version"] = table["model_version"].str.removesuffix(TILING_OFF)
    return table


@pytest.mark.parametrize("release", [pytest.param("05ece5b", marks=pytest.mark.long), "59fab4f"])
def test_a_released_study_keeps_its_replies_votes_spending_and_checkpoints(
    release, tmp_path, monkeypatch
):
    for variable, key in KEYS.items():
        monkeypatch.setenv(variable, key)
    project = Project(tmp_path / "study", copy_checkout(tmp_path / "checkout"))
    with tarfile.open(ROOT / f"tests/stored/study-{release}.tar.xz") as archive:
        archive.extractall(project.directory, filter="data")
    folder, tables = project.directory, ("table3.csv", "table6.csv", "cost.csv")
    tables += ("predictions/tiny+augmented+random+0.parquet",)
    paid = ("cache/*/**/*.jsonl", "votes/*.jsonl", "results/checkpoints/**/*.safetensors")
    assert len(flout.Results(folder).table("table3"))
    before, stored = list(map(project.read, tables)), contents(folder, *paid)
    spent = Ledger(folder / "cache/spending").charged()
    assert spent[0] > 0
    assert len(list(folder.glob(paid[2]))) == 2

    # Of one checkpoint only the last state of its training is left, as after a kill.
    [lost] = contents(project.results, "checkpoints/tiny/original/**/*.safetensors").values()
    for path, weights in contents(folder, "*/checkpoints/**/*.safetensors").items():
        if weights == lost:
            shutil.rmtree(folder / path.parent)
    trainer = project.checkout / "src/flout/training/trainer.py"
    trainer.write_text(trainer.read_text() + "\nTrainer._step = None\n")
    with FakeServer(PORT) as server:
        output = project.run(*TARGETS)
    assert not server.calls
    assert output.count("so nothing is trained") == output.count("from step 4 of 4") == 1
    tidied = contents(folder, *paid)
    assert tidied.items() >= stored.items()
    # All that is new are notes that a batch's uploads were deleted.
    assert {path.parts[1] for path in tidied.keys() - stored.keys()} <= {"batches"}
    assert Ledger(folder / "cache/spending").charged() == pytest.approx(spent)
    assert set(project.read("table3.csv")["verified_by"]) == {"people"}
    for name, table in zip(tables, before, strict=True):
        now, then = (comparable(one, table) for one in (project.read(name), table))
        pd.testing.assert_frame_equal(now, then, check_dtype=False)
    assert not (folder / "mine.py").exists() or len(list(folder.glob("cache/*/*/owner.json"))) == 1

    # Any later upgrade is an edit like this one.
    shutil.rmtree(folder / "cache/training")
    trainer.write_text(trainer.read_text() + "\ntrain = None\n")
    assert project.run("results/table5.csv").count("so nothing is trained") == 2
    assert contents(folder, *paid) == tidied
