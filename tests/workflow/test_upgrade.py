"""A study that an earlier release made opens with no new call and no training."""

import shutil
import tarfile

import pandas as pd
import pytest

from flout.models.model import TILING_OFF
from flout.models.spending import Ledger
from support import ROOT
from support.fake_server import KEYS, FakeServer
from support.project import Project, copy_checkout
from support.released_study import PORT, TARGETS


def contents(folder, *patterns):
    paths = (path for pattern in patterns for path in folder.glob(pattern))
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def as_released(table, released):
    """The first release left an interval blank where few pairs differ, and said so."""
    table = table[released.columns].copy()
    if "model_version" in released:
        table["model_version"] = table["model_version"].str.removesuffix(TILING_OFF)
    if "ci_low" in released:
        was_blank, columns = released["ci_low"].isna(), ["ci_low", "ci_high", "reason"]
        for column in columns:
            table[column] = released[column].where(was_blank, table[column])
    return table.astype(released.dtypes)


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
    assert contents(folder, *paid) == stored
    assert Ledger(folder / "cache/spending").charged() == pytest.approx(spent)
    assert set(project.read("table3.csv")["verified_by"]) == {"people"}
    for name, table in zip(tables, before, strict=True):
        pd.testing.assert_frame_equal(as_released(project.read(name), table), table)

    # Any later upgrade is an edit like this one.
    shutil.rmtree(folder / "cache/training")
    trainer.write_text(trainer.read_text() + "\ntrain = None\n")
    assert project.run("results/table5.csv").count("so nothing is trained") == 2
    assert contents(folder, *paid) == stored
