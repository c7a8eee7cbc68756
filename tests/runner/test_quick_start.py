"""What makes a command start sooner changes nothing else."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner
from snakemake.api import SnakemakeApi
from snakemake.settings.types import OutputSettings, ResourceSettings

from flout.cli import HOMES, main
from flout.runner import snakemake_internals
from flout.runner.locations import SNAKEMAKE
from support import tables

RULES = """
import sys
print("loaded:", sorted({"pandas", "numpy", "boto3"} & sys.modules.keys()))
from snakemake_executor_plugin_slurm import efficiency_report
import pandas, requests
print("real:", efficiency_report.pd.DataFrame is pandas.DataFrame, callable(requests.get))

rule one:
    shell: "true"
"""


def test_snakemake_starts_without_pandas_and_still_gets_it_when_it_needs_it(tmp_path):
    (tmp_path / "Snakefile").write_text(RULES)
    command = [*SNAKEMAKE[: SNAKEMAKE.index("--snakefile")], "--dry-run"]
    output = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert "loaded: []\nreal: True True\n" in output


@pytest.fixture
def included(tmp_path, monkeypatch):
    """A file of rules, the files that Snakemake has translated, and a way to read the Snakefile."""
    from snakemake import parser, workflow  # These cannot be imported before its `api`.

    (tmp_path / "rules").mkdir()
    (tmp_path / "Snakefile").write_text('include: "rules/one.smk"\n')
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(snakemake_internals, "WORKFLOW", tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    monkeypatch.setattr(workflow, "parse", workflow.parse)
    usual, translated = parser.parse, []

    def noting(file, *others, **more):
        translated.append(file.get_filename())
        return usual(file, *others, **more)

    def read():
        with SnakemakeApi(OutputSettings(dryrun=True)) as api:
            found = api.workflow(ResourceSettings(cores=1), snakefile=tmp_path / "Snakefile")
            return [rule.name for rule in found._workflow.rules], found._workflow.linemaps

    monkeypatch.setattr(parser, "parse", noting)
    snakemake_internals.keep_translations()
    return tmp_path / "rules/one.smk", translated, read


def test_rules_are_translated_once_and_again_after_any_edit(included):
    file, translated, read = included
    file.write_text("rule aaa:\n    shell: 'true'\n")
    assert read() == read()
    assert translated.count("one.smk") == 1

    before = file.stat()
    file.write_text("rule bbb:\n    shell: 'true'\n")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert read()[0] == ["bbb"]


def test_rules_are_read_where_no_translation_can_be_kept(included):
    file, _, read = included
    file.write_text("rule aaa:\n    shell: 'true'\n")
    file.with_name("__pycache__").write_text("not a folder")
    assert read()[0] == read()[0] == ["aaa"]


def test_every_subcommand_is_listed_and_a_slip_gets_a_suggestion():
    listed = CliRunner().invoke(main, ["--help"]).output.partition("Commands:")[2]
    assert [line.split()[0] for line in listed.strip().splitlines()] == sorted(HOMES)
    assert "measure" in CliRunner().invoke(main, ["mesure"]).output


TAGGING = """
import sys
from flout.perturbations.language.tagger import parser
assert "nltk" not in sys.modules
from textblob import TextBlob, en
words = "Is the small dog skateboarding in Paris ?".split()
assert parser.find_tags(words) == en.parser.find_tags(words)
"""


def test_the_tagger_loads_without_nltk_and_leaves_textblob_whole():
    subprocess.run([sys.executable, "-c", TAGGING], check=True)


NOTING_TIMERS = """
import threading
from flout.runner.quick_snakemake import main
threading.Timer.start = lambda timer: print("A timer of", timer.interval)
main()
"""


@pytest.mark.slow
def test_no_timer_keeps_a_run_alive_after_its_last_job(tmp_path):
    tables.write(tmp_path / "pairs.csv", tables.RECORDED, tables.recorded_rows(4))
    (tmp_path / "config.yaml").write_text("dataset: {kind: recorded, path: pairs.csv}")
    command = [sys.executable, "-c", NOTING_TIMERS, *SNAKEMAKE[SNAKEMAKE.index("--snakefile") :]]
    output = subprocess.check_output(
        [*command, target := "results/datasets/study.parquet"], cwd=tmp_path
    )
    assert (tmp_path / target).exists()
    assert b"A timer" not in output
