"""A model is asked as its own files say, and only a model that this changes gets new keys."""

import json
from dataclasses import replace

import pytest
import torch
from PIL import Image

import plain
from flout.answering.margins import margin
from flout.config.datasets import Demo
from flout.config.models import TILING_OFF, model_config
from flout.data import images
from flout.data.datasets import demo
from flout.errors import ConfigError, ModelError
from flout.models.ask import ask
from flout.models.backends import local
from flout.models.backends.local import engine, loading
from flout.models.model import Model
from flout.models.types import Reply, Request
from flout.training import loss
from support import tiny, workspace_here

pytestmark = [pytest.mark.real_models, pytest.mark.xdist_group("own_settings")]

PROMPTS = ["Is the cup red?", "What is the cup?", "Is the dog asleep?"]
WORDS = [*PROMPTS, "USER: ASSISTANT: yes no maybe blue thought analysis final"]


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def asked():
    hashes = images.check(demo.load(Demo(kind="demo"))["image"].unique()[:2])
    return [
        Request.single(one, images.ImageRef(*image), 5)
        for image in hashes.items()
        for one in PROMPTS
    ]


def model_of(folder, **entry):
    config = model_config({"backend": "transformers", "id": str(folder), **entry})
    return Model("tiny", config, local.pin(config), workspace_here())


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


def test_smolvlm_without_tiling_has_the_identity_that_earlier_releases_gave_it():
    name = "HuggingFaceTB/SmolVLM-256M-Instruct"
    assert identity(name, tiling=False) | {"revision": "any"} == {
        "backend": "transformers",
        "id": name,
        "revision": "any",
        "dtype": "float32",
        "tiling": False,
        "inference_version": 1,
    }


def on_both_paths(folder, request, **entry):
    """The one reply that they give."""
    fast, general = (
        next(model_of(folder, fast=fast, **entry).backend.replies([request]))[1]
        for fast in (True, False)
    )
    assert fast == general
    assert fast.log_probs == pytest.approx(general.log_probs, abs=1e-3)
    return fast.spoken()


MUSING = ["no", *(f"hm{n:02}" for n in range(20))]
THINK, GEMMA = ["<think>", "</think>"], ["<|channel>", "<channel|>"]
# Harmony's token for a channel comes twice, which a scripted model can only do in two spellings.
HARMONY = ["<|channel|>", "analysis", "<|message|>", *MUSING, "<|channel|>final<|message|>"]


@pytest.mark.parametrize(
    ("words", "special", "prompt_end", "has_new_keys"),
    [
        (["<think>", *MUSING, "</think>"], [], "", False),
        (["<think>", *MUSING, "</think>"], THINK, "", True),
        ([*MUSING, "</think>"], THINK, "<think>", True),
        (["<|channel>", "thought", *MUSING, "<channel|>"], GEMMA, "", True),
        (HARMONY, ["<|channel|>", "<|message|>", HARMONY[-1]], "", True),
        ([], THINK, "</think>", False),
    ],
)
def test_thinking_has_room_and_is_neither_the_answer_nor_its_margin(
    words, special, prompt_end, has_new_keys, tmp_path, asked
):
    folder = tiny.scripted(tmp_path / "model", [*words, "yes", "</s>"], special, prompt_end)
    reply = on_both_paths(folder, replace(asked[0], max_tokens=2))
    assert (reply.text, reply.status, reply.cut_off) == ("yes", "ok", False)
    assert margin(reply.log_probs, "yes", ["yes", "no"]) == pytest.approx(8, abs=0.01)
    assert ("mended" in identity(folder)) == has_new_keys


def test_only_a_reply_that_was_cut_off_in_its_thinking_is_asked_again(tmp_path, asked):
    folder = tiny.scripted(tmp_path / "model", ["<think>", *MUSING, "</think>", "yes", "</s>"])
    with model_of(folder).store.writing() as save:  # As an earlier release left them.
        save(asked[0], Reply.of("<think> no hm00", cut_off=True))
        save(asked[1], Reply.of("It is a", cut_off=True))
    cramped, kept = ask(model_of(folder, thinking_tokens=10), asked[:2])
    assert (cramped.status, cramped.log_probs, kept.text) == ("truncated", {}, "It is a")
    same = model_of(folder, thinking_tokens=10)
    same.backend = None
    assert texts(same, asked[:2]) == ["", "It is a"]
    assert texts(model_of(folder), asked[:2]) == ["yes", "It is a"]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"eos_token_id": None}, "yes no"),
        ({"turn_end": "<end>"}, "yes"),
        ({"stop_strings": ["no"]}, "yes"),
        ({"suppress_tokens": ["yes"]}, "maybe maybe maybe maybe maybe"),
        ({"no_repeat_ngram_size": 1, "num_return_sequences": 2, "do_sample": True}, "yes no"),
    ],
)
def test_a_reply_ends_where_the_model_says_on_both_paths(keys, expected, tmp_path, asked):
    folder = tiny.scripted(tmp_path / "model", ["yes", "<end>", "no", "</s>"], ["<end>"], **keys)
    reply = on_both_paths(folder, Request.single("yes or no?", asked[0].image, 5))
    assert (reply.text, reply.cut_off) == (expected, "maybe" in expected)
    assert "mended" in identity(folder)


def test_a_training_target_ends_as_the_template_ends_a_turn(tmp_path, asked):
    model = model_of(tiny.scripted(tmp_path / "model", ["yes"], ["<end>"], turn_end="<end>"))
    encoded = loss.encode(model.backend.decoder, asked[0], "yes")
    assert model.backend.processor.tokenizer.convert_ids_to_tokens(encoded.targets) == [
        "yes",
        "<end>",
    ]


@pytest.fixture
def llava(tmp_path):
    return tiny.llava(tmp_path / "llava", tiny.word_tokenizer(WORDS))


@pytest.mark.parametrize("fast", [True, False])
def test_an_overflow_is_an_error_that_names_the_dtype(fast, llava, asked):
    model = model_of(llava, dtype="float16", fast=fast)
    with model.store.writing() as save:  # As an earlier release stored it.
        save(asked[0], Reply.of("", cut_off=True))
    model.backend.model.get_input_embeddings().weight.data.fill_(torch.inf)
    with pytest.raises(ModelError, match=r"In float16, .* not finite"):
        ask(model, asked[:1])


@pytest.fixture(scope="module")
def qwen(tmp_path_factory):
    folder = tiny.qwen(tmp_path_factory.mktemp("qwen"), "Qwen2VL")
    path = folder / "preprocessor_config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"max_pixels": 140**2}))
    return folder


def pixels(model, image):
    chat = model.backend.decoder.chat
    return chat.processed(chat.render("Which?", 1), [image.open()])["pixel_values"]


def test_image_settings_win_over_the_checkpoints_own(qwen, asked):
    size = {"shortest_edge": 56**2, "longest_edge": 56**2}
    model = model_of(qwen, image_processor_kwargs={"size": size})
    assert len(pixels(model, asked[0].image)) <= 16
    assert model.pin.traits["mended"] == ["image settings"]


def test_image_settings_win_over_a_processors_defaults(tmp_path, asked):
    model = model_of(
        tiny.internvl(tmp_path / "m"), image_processor_kwargs={"crop_to_patches": False}
    )
    wide = tmp_path / "wide.png"
    Image.new("RGB", (300, 100)).save(wide)
    assert len(pixels(model, images.ImageRef(*images.check([str(wide)]).popitem()))) == 1


def test_image_settings_that_tiling_would_undo_are_refused(tmp_path):
    folder = tiny.idefics3(tmp_path / "model", tiny.word_tokenizer(WORDS))
    with pytest.raises(ValueError, match="contradicts `tiling`"):
        model_of(folder, tiling=False, image_processor_kwargs={"do_image_splitting": True})
    with pytest.raises(ConfigError, match="without tiling, so size"):
        model_of(folder, tiling=False, image_processor_kwargs={"size": {"longest_edge": 96}})


@pytest.mark.parametrize("entry", [{}, {"fast": False}, {"device_map": "cpu"}])
def test_an_image_that_the_model_cannot_take_costs_only_its_question(
    entry, qwen, asked, tmp_path, caplog
):
    Image.new("RGB", (1000, 4)).save(path := tmp_path / "strip.png")
    strip = Request.single("What?", images.ImageRef(*images.check([str(path)]).popitem()), 2)
    replies = ask(model_of(qwen, **entry), [asked[0], strip, asked[3]])
    assert [one.status for one in replies] == ["ok", "refused", "ok"]
    assert f"cannot take the image {path}" in caplog.text


def test_an_offloaded_image_encoder_gives_the_same_text(llava, asked):
    places = {"model.vision_tower": "disk", "model.multi_modal_projector": "cpu"}
    places |= {"model.language_model": "cpu", "lm_head": "cpu"}
    offloaded = dict(model_of(llava, device_map=places).backend.replies(asked))
    assert [offloaded[one].text for one in asked] == texts(model_of(llava), asked)


def test_cut_off_weights_and_an_absent_device_are_named(llava, asked):
    for places in ("cuda:99", {"": 99}):
        with pytest.raises(ModelError, match=r"`device_map` names .*99"):
            ask(model_of(llava, device_map=places), asked)
    weights = llava / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(ModelError, match="cut off or damaged"):
        ask(model_of(llava), asked)


def test_a_model_that_does_not_fit_its_device_is_spread_out(llava, asked, monkeypatch, caplog):
    def full(*_):
        raise torch.OutOfMemoryError

    expected = dict(model_of(llava).backend.replies(asked))
    monkeypatch.setattr("transformers.LlavaForConditionalGeneration.to", full)
    assert dict(model_of(llava).backend.replies(asked)) == expected
    assert "going on with `device_map: auto`" in caplog.text


def test_the_batch_grows_again_after_running_out_of_memory(llava, asked, monkeypatch):
    backend, sizes = model_of(llava).backend, []
    decode = backend.decoder.decode

    def cramped_at_first(wordings):
        sizes.append(len(wordings))
        if len(sizes) == 1:
            raise torch.OutOfMemoryError
        return decode(wordings)

    monkeypatch.setattr(backend.decoder, "decode", cramped_at_first)
    for _ in range(engine.GROW_AFTER + 1):
        list(backend.replies(asked[:2]))
    assert (sizes[:2], sizes[-1]) == ([2, 1], 2)


def test_in_8_bits_a_reply_does_not_depend_on_its_batch(llava, asked, caplog):
    model = model_of(llava, quantization="8bit")
    together = dict(model.backend.replies(asked))
    for one in asked:
        assert next(model.backend.replies([one]))[1].log_probs == together[one].log_probs
        assert next(model.backend.replies([one]))[1] == together[one]
    assert (
        "tier `encoded`: each image is encoded once. It goes no higher, since in 8" in caplog.text
    )
    assert identity(llava, quantization="8bit")["mended"] == ["batches in 8 bits"]
