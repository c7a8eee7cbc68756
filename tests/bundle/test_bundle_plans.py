"""For each kind of study, the replay's rules lead from its bundle's files to the same tables."""

import json
from functools import partial

import pytest

from flout.bundle import describing, packing
from flout.bundle.privacy import Privacy
from flout.config.loading import load
from flout.runner import launch
from flout.runner.locations import TABLE5
from support import ROOT
from support.scenes import write_gqa

pytestmark = pytest.mark.slow

FAR = {"backend": "openai-compatible", "id": "far", "base_url": "http://127.0.0.1:9/v1"}
GQA = {"dataset": {"kind": "gqa", "path": "gqa"}, "models": {"far": FAR}}
RATED = {"by": "people", "task": "answer", "originals": True}
STUDIES = {
    "trained": GQA
    | {"generators": ["graph", "far"], "perturbations": ["dose", "needed", "leading", "helpful"]}
    | {"sample": {"until_pct": 3}, "remedies": ["warn"], "judge": {"kind": "embedding"}}
    | {"scoring": {"reader": "far"}, "analysis": {"maxims_by": "far"}},
    "stopped": GQA
    | {"generators": ["graph", "far"], "perturbations": ["dose", "needed", "aside", "leading"]}
    | {"sample": {"max_drop": 5}, "remedies": ["warn"]},
    "people": GQA
    | {"generators": ["far"], "evaluate": ["far"]}
    | {
        "verification": {
            "by": "people",
            "task": "answer",
            "originals": True,
            "references": "people",
        }
    },
    "recorded": {"dataset": {"kind": "recorded", "path": "recorded.csv"}},
}
RECORDED = """\
image,question,answer,model,perturbation,modified_question,original_answer,modified_answer
1,Is it red?,yes,/runs/ckpt,my:way,IS IT RED?,yes,no
"""


@pytest.mark.parametrize("name", STUDIES)
def test_a_replay_plans_the_same_tables_and_asks_no_model(name, tmp_path, monkeypatch):
    write_gqa(tmp_path / "gqa", 2)
    (tmp_path / "recorded.csv").write_text(RECORDED)
    monkeypatch.chdir(tmp_path)
    config = load(ROOT / "config.yaml", [STUDIES[name]], tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(launch, "Launch", partial(launch.Launch, targets=[TABLE5]))
        study = launch.planned(config, tmp_path)
    privacy = Privacy(config, tmp_path, describing.names_in(study.study), [])
    manifest = packing.manifest_of(study, privacy)
    assert (TABLE5 in manifest["tables"]) == (name != "recorded")
    assert str(tmp_path) not in json.dumps(manifest)
    (folder := tmp_path / "again/replayed").mkdir(parents=True)
    (folder / "manifest.json").write_text(json.dumps(manifest))
    again = launch.planned(load(ROOT / "config.yaml", [], folder.parent), folder.parent)
    steps = again.plan.upstream(again.names["EVERYTHING"])
    assert not [step.name for step in steps if step.models]
    assert again.plan.upstream(manifest["tables"])[0].name == "bundled"
    assert {one.name for one in again.plan.upstream(manifest["tables"])} <= {
        one.name for one in steps
    }
    assert again.study.ways == study.study.ways
    assert again.study.training.variants == study.study.training.variants
