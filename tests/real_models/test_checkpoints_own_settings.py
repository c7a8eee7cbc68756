"""A model is asked as its own files say, and only a model that this changes gets new keys."""

import pytest

import plain
from flout.config.datasets import Demo
from flout.config.models import model_config
from flout.data import images
from flout.data.datasets import demo
from flout.models.ask import ask
from flout.models.backends import local
from flout.models.backends.local import loading
from flout.models.model import TILING_OFF, Model
from flout.models.types import Request
from support import tiny

pytestmark = [pytest.mark.real_models, pytest.mark.xdist_group("own_settings")]

PROMPTS = ["Is the cup red?", "What is the cup?", "Is the dog asleep?"]
WORDS = [*PROMPTS, "USER: ASSISTANT: yes no maybe blue thought analysis final"]


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def asked():
    hashes = images.check(demo.load(Demo(kind="demo"))["image"].unique()[:2])
    return [Request(one, images.ImageRef(*image), 5) for image in hashes.items() for one in PROMPTS]


def model_of(folder, **entry):
    config = model_config({"backend": "transformers", "id": str(folder), **entry})
    return Model("tiny", config, local.pin(config))


def identity(folder, **entry):
    model = model_of(folder, **entry)
    return local.identity(model.config, model.pin)


def texts(model, asked):
    return [reply.text for reply in ask(model, asked)]


def test_a_model_that_tiles_does_so_by_default_and_says_when_it_did_not(tmp_path, asked):
    folder = tiny.idefics3(tmp_path / "model", tiny.word_tokenizer(WORDS))
    usual, untiled = model_of(folder), model_of(folder, tiling=False)
    untouched = loading.load(usual.config, usual.pin)
    for model, tiling in [(usual, True), (untiled, False)]:
        assert texts(model, asked) == [
            plain.generate(*untouched, one.image.open(), one.prompt, 5, tiling) for one in asked
        ]
    assert texts(usual, asked) != texts(untiled, asked)
    assert (usual.version_note, untiled.version_note) == ("", TILING_OFF)


@pytest.mark.parametrize(("name", "tiles"), [("llava", 0), ("gemma3", 0), ("internvl", 1)])
def test_only_a_model_that_tiles_has_other_keys_than_without_tiling(name, tiles, tmp_path):
    folder = tiny.MAKERS[name](tmp_path / "model")
    assert identity(folder) == identity(folder, tiling=False) | {"tiling": tiles}
    assert model_of(folder, tiling=False).version_note == TILING_OFF * tiles


def test_replies_under_an_earlier_explicit_tiling_are_kept_where_it_meant_nothing(tmp_path, asked):
    folder = tiny.llava(tmp_path / "model", tiny.word_tokenizer(WORDS))
    expected = texts(model_of(folder, tiling="always"), asked)
    later = model_of(folder, tiling=True)
    later.backend = None
    assert texts(later, asked) == expected
