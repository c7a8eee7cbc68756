"""The time that `flout measure` expects, before it asks a local model."""

import shutil

import pytest

from flout import schemas
from flout.answering.predictions import answer
from flout.cli import duration
from flout.config.datasets import Demo
from flout.config.loading import load
from flout.data import images
from flout.data.datasets import demo
from flout.models.backends import local
from flout.models.backends.local import effort
from flout.models.model import Model
from flout.models.types import Request
from flout.runner.estimate.dry_run import DryRun
from flout.workspace import Workspace
from support import ROOT, tiny

pytestmark = [pytest.mark.real_models, pytest.mark.xdist_group("duration")]


def test_it_tells_the_time_and_the_tiles_of_what_is_left_to_ask(tmp_path, monkeypatch, capsys):
    def shown(**entry):
        models = {"tiny": {"backend": "transformers", "id": "tiny", **entry}}
        keys = {"models": models, "generators": ["tiny"], "evaluate": ["tiny"]}
        config = load(ROOT / "config.yaml", [keys, {"verification": {"by": "none"}}], tmp_path)
        duration.show_expected_time(config, tmp_path)
        return capsys.readouterr().out.splitlines(), config.models["tiny"]

    monkeypatch.chdir(tmp_path)
    tiny.idefics3(tmp_path / "tiny", tiny.word_tokenizer(map(str, range(20))))
    sample = demo.load(Demo(kind="demo")).drop_duplicates("image")[:2]
    sample = sample.assign(image_sha256=sample["image"].map(images.check(sample["image"])))
    sample = schemas.conform(sample, schemas.SAMPLE)
    monkeypatch.setattr(schemas, "read", lambda _: sample)
    (time, tiling), entry = shown()
    assert time == "On this machine, 2 images will take tiny under a minute."
    assert tiling.startswith("tiny encodes about 5 tiles an image. With --no-tiling")
    assert shown(tiling=False)[0] == [time]
    assert not (tmp_path / "cache").exists()

    answer(Model("tiny", entry, local.pin(entry), workspace=Workspace(tmp_path)), sample, {})
    shutil.rmtree(tmp_path / "cache/features")
    assert shown()[0] == []


def test_it_times_the_system_prompt_and_counts_second_turns(tmp_path, monkeypatch):
    def with_doubt(*given):
        found = filled(*given)
        if given[4] is schemas.PERTURBATIONS:
            found = found.assign(later_turns=[["Are you sure?"]] * len(found))
        return found

    monkeypatch.chdir(tmp_path)
    folder = tiny.idefics3(tmp_path / "tiny", tiny.word_tokenizer(map(str, range(20))))
    (folder / "chat_template.jinja").write_text(
        "{% for turn in messages %}{% for part in turn.content %}{{ part.text or '<image>' }} "
        "{% endfor %}{% endfor %}"
    )
    entry = {"backend": "transformers", "id": "tiny", "tiling": False, "answer": {"system": "Hi."}}
    keys = {"models": {"tiny": entry}, "generators": ["tiny"], "evaluate": ["tiny"]}
    config = load(ROOT / "config.yaml", [keys, {"verification": {"by": "none"}}], tmp_path)
    sample = demo.load(Demo(kind="demo"))[:1]
    sample = sample.assign(image_sha256=sample["image"].map(images.check(sample["image"])))
    monkeypatch.setattr(schemas, "read", lambda _: schemas.conform(sample, schemas.SAMPLE))
    timed, filled = [], DryRun._filled
    monkeypatch.setattr(
        effort.Estimator, "of", lambda _, *given: timed.append(given) or effort.Effort(1, 1)
    )
    duration.show_expected_time(config, tmp_path)
    monkeypatch.setattr(DryRun, "_filled", with_doubt)
    duration.show_expected_time(config, tmp_path)
    ([first], requests, _), (_, more, _) = timed
    assert first.system == "Hi."
    assert 0 < requests < more


def test_the_arithmetic_of_a_tiled_image_is_counted(monkeypatch, tmp_path):
    """SmolVLM-256M takes 215 billion operations for a tile, and this image has 13."""
    monkeypatch.setattr(effort, "_operations_per_second", lambda *_: 1e9 / effort.EFFICIENCY)
    entry = load(ROOT / "config.yaml", [], ROOT).models["smolvlm-256m"]
    effort.processors.ordinary_image().save(path := str(tmp_path / "gray.png"))
    first = Request.single("Which?", images.ImageRef(*images.check([path]).popitem()), None)
    estimator = effort.Estimator(entry, local.pin(entry))
    assert estimator.of([first], 0, is_tiled=True) == pytest.approx((13 * 215 + 180, 13), rel=0.05)
    plain = effort.Estimator(entry.model_copy(update={"fast": False}), local.pin(entry))
    assert plain.of([first], 10, is_tiled=True).seconds == pytest.approx(10 * 2975, rel=0.05)


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(70, "about a minute"), (600, "about 10 minutes"), (9800, "about 3 hours")],
)
def test_a_time_is_given_no_finer_than_it_is_known(seconds, words):
    assert duration.in_words(seconds) == words
