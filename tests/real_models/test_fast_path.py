import logging
import random

import pytest

import plain
from flout.config.loading import load
from flout.data import images
from flout.data.datasets import demo
from flout.models.backends import local
from flout.models.backends.local import blip, packed_chat
from flout.models.backends.local.decoding import Wording
from flout.models.types import Request
from flout.workspace import Workspace
from support import ROOT

pytestmark = [pytest.mark.real_models, pytest.mark.xdist_group("fast_path")]

CONFIG = load(ROOT / "config.yaml", [], ROOT)
LONG = (
    "Is the small round cup that stands on the shiny red saucer, next to the silver spoon on the "
    "old wooden table, full?"
)
PROMPTS = {
    "coffee": [
        ("What?", 6),
        ("Is the cup empty?", 12),
        ("Is the cup empty or full?", 12),
        (LONG, 12),
        ("Describe the picture in detail.", 14),
    ],
    "camera": [("What is the man doing?", 3), ("How many legs does the tripod have?", 12)],
}


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def photographs():
    paths = demo.load(CONFIG.dataset).set_index("image_id")["image"].to_dict()
    hashes = images.check(paths[name] for name in PROMPTS)
    return {name: images.ImageRef(paths[name], hashes[paths[name]]) for name in PROMPTS}


def engine_of(name, **settings):
    config = CONFIG.models[name].model_copy(update=settings)
    return local.load(config, local.pin(config), Workspace())


def texts(engine, requests):
    return {request: reply.text for request, reply in engine.replies(requests)}


def expected_texts(name, requests, tiling=False):
    """From a copy of the model that flout has not touched."""
    model, processor = plain.load(local.pin(CONFIG.models[name]).folder)
    return {
        one: plain.generate(model, processor, one.image.open(), one.prompt, one.max_tokens, tiling)
        for one in requests
    }


@pytest.mark.parametrize(
    "name",
    [
        "smolvlm-256m",
        pytest.param("blip", marks=pytest.mark.long),
        pytest.param("smolvlm-500m", marks=pytest.mark.long),
    ],
)
def test_the_fast_path_gives_the_text_of_plain_generate(name, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    engine, shown = engine_of(name), photographs()
    assert f"takes the tier `{'batched' if name == 'blip' else 'packed'}`" in caplog.text
    requests = [
        Request.single(prompt, shown[image], limit)
        for image in PROMPTS
        for prompt, limit in PROMPTS[image]
    ]
    expected = expected_texts(name, requests)
    assert len(set(expected.values())) > 3

    encoded = []
    encoder = getattr(engine.model, "model", engine.model).vision_model
    encoder.register_forward_hook(lambda *_: encoded.append(1))
    for seed in range(2):
        assert texts(engine, random.Random(seed).sample(requests, len(requests))) == expected
    assert texts(engine, requests[3:4]) == {requests[3]: expected[requests[3]]}
    monkeypatch.setattr(packed_chat, "PACK_TOKENS", 20)
    monkeypatch.setattr(packed_chat, "PACKS_AT_ONCE", 2)
    monkeypatch.setattr(blip, "BATCH", 2)
    assert texts(engine, requests) == expected
    engine.forget_images()  # As in a later job, which finds the features on disk.
    assert texts(engine, requests) == expected
    assert len(encoded) == len(PROMPTS)


@pytest.mark.long
def test_the_fast_path_is_right_with_tiling():
    engine = engine_of("smolvlm-256m", tiling=True)
    request = Request.single("Describe the picture in detail.", photographs()["coffee"], 12)
    shown = engine.decoder.read(engine.decoder.asked(request).start)
    assert engine.decoder.prepare_together([shown])[0].layers[0][0].shape[2] > 3 * 64
    assert texts(engine, [request]) == expected_texts("smolvlm-256m", [request], tiling=True)


def test_both_paths_agree_without_an_image_and_on_special_tokens():
    engine = engine_of("smolvlm-256m")
    general = engine.decoder.chat
    for prompt, image in [
        ("What is the capital of France?", None),
        ("What is in <image>?<end_of_utterance>", photographs()["coffee"]),
    ]:
        _, start, written = general.asked(Request.single(prompt, image, 8))
        wording = Wording(general.prepare(start), written, 8)
        list(general.decode([wording]))
        [text] = texts(engine, [Request.single(prompt, image, 8)]).values()
        assert text == engine.processor.decode(wording.tokens).strip() != ""
