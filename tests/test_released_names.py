"""Every module, name and argument of the last release is still there."""

import inspect
import json
import re
from functools import reduce
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from support import ROOT, data
from support.project import CONFIG

RELEASED = json.loads((Path(__file__).parent / "stored/names-05ece5b.json").read_text())


@pytest.mark.parametrize("module", [one for one in RELEASED if "warm." not in one])
def test_a_released_module_has_its_names_and_takes_its_arguments(module):
    found = import_module(module)
    for entry in RELEASED[module]:
        name, listed = re.fullmatch(r"([\w.]+)(?:\((.*)\))?", entry).groups()
        value = reduce(getattr, name.split("."), found)
        if listed is not None:
            parameters = inspect.signature(value).parameters.values()
            taken = [one for one in parameters if one.name not in ("self", "cls")]
            taken = [one for one in taken if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
            released = listed.split(", ") if listed else []
            assert set(released) <= {one.name for one in taken}, entry
            positional = [one.name for one in taken if one.kind != one.KEYWORD_ONLY]
            assert positional[: len(released)] == released[: len(positional)], entry
            assert all(one.default is not one.empty for one in taken if one.name not in released)


def test_the_released_planner_and_rehearsal_still_count_a_studys_calls(tmp_path, monkeypatch):
    from flout.estimate.outlook import outlook
    from flout.estimate.rehearsal import Rehearsal
    from flout.freshness.plan import answers
    from flout.freshness.settings import Settings, planned_here
    from flout.freshness.steps import Steps

    from flout.config.loading import load

    monkeypatch.chdir(tmp_path)
    data.write_vqa(tmp_path / "my data")
    hosted = {"backend": "openai", "id": "model"}
    keys = CONFIG | {"models": {"one": hosted}, "judge": {"kind": "llm", "model": "one"}}
    steps = planned_here(load(ROOT / "config.yaml", [keys], tmp_path))
    assert steps.settings["sample/study"]["size"] == 16
    assert steps.rewriting("study", steps.study.arms) == ["rewrite/study/one"]
    assert not steps.is_built("tables", "results/table1.csv")

    some = Steps(steps.study, ROOT / "scripts", tmp_path, steps.fingerprints)
    answers.add(some)
    assert list(some.settings) == ["answer/one/0", "gather/one", "judge/one", "score/one"]
    settings = Settings(steps.study, tmp_path)
    settings.plan(ROOT / "scripts")
    assert settings.changes(SimpleNamespace(name="tables")) == "new"

    rehearsal = Rehearsal(steps)
    rehearsal.write()
    assert list(rehearsal.count.table()["calls"]) == [16]
    rehearsal.run()
    assert rehearsal.count.table().equals(outlook(steps, table5=False).calls)
    replies = rehearsal.sample[["question_id"]].assign(arm="original", reply="Tea", status="ok")
    rehearsal.judge("again", replies, rehearsal.sample)
    assert list(rehearsal.count.table()["stage"]) == ["rewrite", "answer", "judge", "again"]
