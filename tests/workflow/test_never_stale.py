"""Changes that Snakemake would miss by itself. Each asks for one table by name, the hard case."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from support import data

TABLE = "results/table3.csv"
LONG_AGO = (10**9, 10**9)


def test_a_config_change_survives_a_failed_job(finished):
    finished.configure(sample={"sampler": "all"})
    (finished.directory / "fail").touch()
    before = (finished.directory / TABLE).read_text()
    assert "The run did not finish" in finished.run(TABLE, fails=True)
    assert not (finished.directory / TABLE).exists()
    assert (finished.directory / "cache/earlier-results/table3.csv").read_text() == before
    (finished.directory / "fail").unlink()
    finished.run(TABLE)
    assert finished.read("table3.csv")["n"].sum() == 24


def test_a_data_file_with_an_older_date_is_noticed(finished):
    before, folder = finished.read("table3.csv").loc[0, "original"], finished.directory / "my data"
    annotations = data.vqa_files(folder)[1]
    # The same size and inode, too.
    annotations.write_text(annotations.read_text().replace('"answer": "yes"', '"answer":  "no"'))
    os.utime(annotations, LONG_AGO)
    finished.run(TABLE)
    assert finished.read("table3.csv").loc[0, "original"] == pytest.approx(1 - before, abs=1e-3)
    assert finished.take_calls() == []


def test_new_pixels_under_an_old_name_are_noticed(finished):
    image = Path(finished.read("samples/study.parquet").loc[0, "image"])
    stat, dates = image.stat(), finished.dates()
    Image.new("RGB", (16, 16), "blue").save(image)
    os.utime(image, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    finished.run(TABLE)
    assert {call["image"] for call in finished.take_calls() if "image" in call} == {str(image)}
    assert "table3.csv" in finished.rebuilt_since(dates)
    assert finished.planned(TABLE) == {}


def test_changes_are_noticed_without_snakemakes_own_records(finished):
    shutil.rmtree(finished.directory / ".snakemake")
    assert finished.planned(TABLE) == {}
    finished.configure(scoring={"mode": "official"})
    assert {"score", "cell", "tables"} <= set(finished.planned(TABLE))


def test_going_back_to_an_earlier_config_is_a_change_too(finished):
    finished.configure(scoring={"mode": "official"})
    finished.run(TABLE)
    closed = finished.read("table3.csv").iloc[0]
    assert closed["reason"].startswith("zero baseline")  # "Yes." is not the evaluator's "yes".
    assert finished.read("table1.csv")["one/visual"].isna().all()
    finished.configure(scoring={"mode": "standard"})
    assert "tables" in finished.planned(TABLE)


def test_data_that_is_overwritten_in_mid_run_and_put_back_leaves_no_stale_table(finished):
    tables, annotations = finished.tables(), data.vqa_files(finished.directory / "my data")[1]
    content, script = annotations.read_text(), finished.checkout / "scripts/dataset.py"
    overwrite = f"""
from pathlib import Path
if Path("overwrite").exists():
    Path({str(annotations)!r}).write_text({content.replace('"yes"', '"no"')!r})
"""
    script.write_text(script.read_text() + overwrite)
    (finished.directory / "overwrite").touch()
    assert "annotations.json changed during the run" in finished.run(fails=True)
    (finished.directory / "overwrite").unlink()
    annotations.write_text(content)
    finished.run()
    assert finished.tables() == tables


def test_how_a_target_is_spelled_changes_nothing(finished):
    supply = {"kind": "vqav2", "path": "my data"}
    finished.configure(seed=1, train={"model": "one", "dataset": supply})
    for target in ("./results//table5.csv", "table5", finished.results / "table5.csv"):
        assert "table5.tex" in finished.run("all", target, "-n")
    assert "table5.tex" not in finished.run("all", "-n")
    assert "rule tables" in finished.run(
        finished.results / "table3.csv", "results/summary.txt", "-n"
    )


def test_the_gate_refuses_after_an_edit_of_a_checkpoint_or_of_flout(finished):
    def gate():
        command = [sys.executable, "-c", "from flout.cli import main; main()", "gate"]
        done = subprocess.run(
            [*command, "--max-drop", "10", "-d", finished.directory],
            env=os.environ | {"PYTHONPATH": str(finished.checkout / "src")},
            capture_output=True,
            text=True,
        )
        return done.returncode, done.stderr

    (weights := finished.directory / "one/model.safetensors").parent.mkdir()
    weights.write_text("first")
    finished.run("results/headline.csv")
    assert gate() == (4, "")
    weights.write_text("other")
    code, said = gate()
    assert (code, "one/model.safetensors changed" in said) == (1, True), said
    weights.write_text("first")
    with (finished.checkout / "src/flout/scoring/metrics.py").open("a") as file:
        file.write("# An edit.\n")
    code, said = gate()
    assert (code, "scoring/metrics.py changed" in said) == (1, True), said
