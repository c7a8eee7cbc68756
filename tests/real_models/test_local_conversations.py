"""System prompts, later turns and several images, on both paths and in training."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from safetensors.torch import save

import plain
from flout.config.datasets import Demo
from flout.config.models import model_config
from flout.config.training import Lora
from flout.data import images
from flout.data.datasets import demo
from flout.errors import DataError, ModelError
from flout.models.ask import ask
from flout.models.backends import local
from flout.models.backends.local import loading, packed_chat
from flout.models.conversation import EVERYTHING, Request, Takes, Turn
from flout.models.model import Model
from flout.training import checkpoints, keys, loss
from flout.training.examples import Example
from support import tiny, workspace_here

pytestmark = [pytest.mark.real_models, pytest.mark.xdist_group("local_conversations")]

SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
SYSTEM, BETWEEN = "You are a shop's assistant.", "Is <image 1> the same as <image 2>? Say why."
PARTS = "{% for part in turn.content %}{{ part.text or '<image>' }} {% endfor %}"
IMAGES_FIRST = (
    "{% for part in turn.content if not part.text %}<image> {% endfor %}"
    "{% for part in turn.content if part.text %}{{ part.text }} {% endfor %}"
)


def template(parts=PARTS, turns="messages"):
    return "{% for turn in " + turns + " %}{{ turn.role }}: " + parts + "{% endfor %}assistant:"


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def shown():
    hashes = images.check(demo.load(Demo(kind="demo"))["image"].unique()[:2])
    return [images.ImageRef(*one) for one in hashes.items()]


@pytest.fixture
def llava(tmp_path):
    words = [SYSTEM, BETWEEN, "system user assistant: What is it? Are you sure? yes no image 1 2"]
    folder = tiny.llava(tmp_path / "llava", tiny.word_tokenizer(words))
    (folder / "chat_template.jinja").write_text(template())
    return folder


def model_of(folder, **entry):
    config = model_config({"backend": "transformers", "id": str(folder), **entry})
    return Model("tiny", config, local.pin(config), workspace_here())


def texts(model, asked):
    found = dict(model.backend.replies(asked))
    return [found[request].text for request in asked]


def conversations(shown):
    first = Request.single("What is it?", shown[0], 6)
    both = Request((Turn.user(BETWEEN, *shown),), 6)
    return [
        first.followed_by("A cat.", "Are you sure? Describe it."),
        replace(first, system=SYSTEM),
        both,
        replace(both, system=SYSTEM).followed_by("Yes.", "What is in the second?"),
        Request((Turn.user("What is in the first image?", *shown),), 6),
        Request((Turn.user(BETWEEN, *shown[::-1]),), 6),
        replace(Request.single("Who are you?", None, 6), system=SYSTEM),
    ]


@torch.inference_mode()
def generated(model, processor, request, tiling=False):
    """As a model card does it, with none of flout's code."""
    turns = [("system", [request.system])] * bool(request.system) + list(request.turns)
    messages = [
        {
            "role": role,
            "content": [
                {"type": "text", "text": one}
                if isinstance(one, str)
                else {"type": "image", "image": one.open()}
                for one in parts
            ],
        }
        for role, parts in turns
    ]
    inputs = processor.apply_chat_template(
        messages,
        add_generation_prompt=True,
        tokenize=True,
        return_dict=True,
        return_tensors="pt",
        processor_kwargs=plain.image_options(processor, tiling),
    )
    output = model.generate(**inputs, max_new_tokens=request.max_tokens, do_sample=False)
    return processor.decode(output[0, inputs["input_ids"].shape[1] :], True).strip()


@pytest.mark.parametrize("name", tiny.some("qwen3_vl", "gemma3", of=tiny.MAKERS))
def test_every_path_gives_the_text_of_plain_generate(name, shown, tmp_path, encoded):
    folder, asked = tiny.MAKERS[name](tmp_path / "model"), conversations(shown)
    path = folder / "chat_template.jinja"
    path.write_text(template(PARTS.replace("<image>", path.read_text().split("'")[1])))
    model = model_of(folder, tiling=False)
    untouched = loading.load(model.config, model.pin)
    expected = [generated(*untouched, one) for one in asked]
    assert len(set(expected)) >= len(asked) - 1
    assert texts(model, asked) == expected
    for entry in ({"device_map": "cpu"}, {"fast": False}):
        assert texts(model_of(folder, tiling=False, **entry), asked) == expected
    assert len(encoded) == len({one.images for one in asked} - {()})


@pytest.mark.long
@pytest.mark.parametrize(
    ("tiling", "which"),
    [(False, slice(None)), (True, slice(3, 4))],
)
def test_smolvlm_gives_the_text_of_plain_generate(tiling, which, shown):
    few_tiles = {"size": {"longest_edge": 1024}} if tiling else {}
    model = model_of(SMOLVLM, tiling=tiling, image_processor_kwargs=few_tiles)
    asked = conversations(shown)[which]
    assert model.takes == EVERYTHING
    untouched = loading.load(model.config, model.pin)
    expected = [generated(*untouched, one, tiling) for one in asked]
    assert all(expected)
    assert texts(model, asked) == expected


def test_second_turns_share_a_long_first_turn_and_encode_no_image(llava, shown, encoded):
    model, lengths = model_of(llava), []
    long = "What is it? " * packed_chat.PACK_TOKENS
    first = replace(Request.single(long, shown[0], 1), system=SYSTEM)
    texts(model, [first])
    model.backend.forget_images()
    model.backend.model.get_decoder().layers[0].register_forward_hook(
        lambda _, given, __: lengths.append(given[0].shape[:2].numel())
    )
    texts(model, [first.followed_by("yes", one) for one in ("Are you sure?", "no", "yes", "why")])
    assert len(encoded) == 1
    assert 1 < sum(lengths) / len(model.backend.processor.tokenizer.encode(long)) < 1.1


def test_features_of_another_format_or_damaged_are_made_anew(llava, shown, tmp_path, encoded):
    asked = conversations(shown)[:2]
    expected = texts(model_of(llava), asked)
    [path] = tmp_path.glob(f"cache/features/*/{shown[0].sha256}.safetensors")
    whole = path.read_bytes()
    older = save({"features": torch.ones(1, 5, 64)})
    for content in (older, whole[:-9], whole[:-200] + bytes(200), whole):
        path.write_bytes(content)
        assert texts(model_of(llava), asked) == expected
    assert len(encoded) == 4


REFUSES = "{% if turn.role == 'system' %}{{ raise_exception('No.') }}{% endif %}"
TEMPLATES = {
    template(): EVERYTHING,
    template(IMAGES_FIRST): EVERYTHING,
    template("{% generation %}" + PARTS + "{% endgeneration %}"): EVERYTHING,
    template(REFUSES + PARTS): Takes(False, True, True),
    template(turns="messages if turn.role != 'system'"): Takes(False, True, True),
    template("{{ turn.content if turn.role == 'system' }}" + PARTS): Takes(False, True, True),
    template("{{ bos_token + turn.content if turn.role == 'assistant' }}" + PARTS): Takes(
        True, False, True
    ),
    template(turns="messages if turn.role != 'assistant'"): Takes(True, False, True),
    template(turns="messages[-1:]"): Takes(False, False, True),
    template(PARTS.replace("turn.content", "turn.content[-2:]")): Takes(True, True, False),
}


def test_a_model_takes_what_its_template_writes_whole(llava, shown):
    asked = conversations(shown)[:3]
    for source, expected in TEMPLATES.items():
        (llava / "chat_template.jinja").write_text(source)
        model = model_of(llava)
        assert model.takes == expected, source
        supported = [one.status != "unsupported" for one in ask(model, asked)]
        assert supported == [expected.turns, True, expected.images]
        written = model.backend.decoder.asked(asked[1]).prompt
        assert (SYSTEM in written, "system:" in written) == (True, expected.system)
    with pytest.raises(ModelError, match="no place for a second image"):
        texts(model, asked)


def test_images_that_a_template_moves_are_named_at_their_places(llava, shown):
    (llava / "chat_template.jinja").write_text(template(IMAGES_FIRST))
    assert model_of(llava).backend.decoder.asked(conversations(shown)[2]).prompt == (
        "user: <image> <image> Is image 1 the same as image 2? Say why. assistant:"
    )


def test_blip_takes_only_a_system_prompt_and_that_in_its_question(shown, tmp_path):
    model, asked = model_of(tiny.blip(tmp_path / "blip")), conversations(shown)[:3]
    assert model.takes == Takes()
    assert [one.status == "unsupported" for one in ask(model, asked)] == [True, False, True]
    assert model.backend.decoder.asked(asked[1]).prompt == f"{SYSTEM}\n\nWhat is it?"


def test_saying_what_a_model_takes_imports_no_transformers(tmp_path):
    (tmp_path / "chat_template.json").write_text(json.dumps({"chat_template": template()}))
    program = f"""
import sys
from flout.config.models import LocalModel
from flout.models.backends import local
from flout.models.types import Pin
assert all(local.takes(LocalModel(backend="transformers", id="a"), Pin("1", {str(tmp_path)!r})))
assert not {{"torch", "transformers"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@torch.no_grad()
def test_training_teaches_with_the_system_prompt_and_every_image(llava, shown):
    model = model_of(llava, answer={"system": SYSTEM, "prompt": ""})
    example, split = Example(shown[0], BETWEEN, "yes", (shown[1],)), model.backend.decoder
    text = f"system: {SYSTEM} user: Is <image> the same as <image> ? Say why. assistant: yes </s>"
    inputs = split.chat.inputs(text, [one.open() for one in shown])
    labels = inputs["input_ids"].clone()
    labels[:, :-2] = -100
    found = loss.summed_loss([loss.encode(split, keys.request_of(model, example), "yes")])
    assert found.item() == pytest.approx(
        2 * split.chat.model(**inputs, labels=labels).loss.item(), rel=1e-4
    )


@torch.no_grad()
def test_training_on_a_second_turn_teaches_only_the_last_reply(llava, shown):
    model = model_of(llava, answer={"prompt": ""})
    example = Example(shown[0], "Is it?", "yes", later=(("no", "Say why."),))
    split = model.backend.decoder
    text = "user: <image> Is it? assistant: no user: Say why. assistant: yes </s>"
    inputs = split.chat.inputs(text, [shown[0].open()])
    labels = inputs["input_ids"].clone()
    labels[:, :-2] = -100
    found = loss.summed_loss([loss.encode(split, keys.request_of(model, example), "yes")])
    assert found.item() == pytest.approx(
        2 * split.chat.model(**inputs, labels=labels).loss.item(), rel=1e-4
    )
    agreeing = example._replace(later=(("yes", "Say why."),))
    assert keys.as_seen(model, [[agreeing]]) != keys.as_seen(model, [[example]])


def test_only_a_system_prompt_or_a_further_image_changes_a_checkpoints_key(llava, shown):
    model, example = model_of(llava), Example(shown[0], "Is it?", "yes")
    usual = keys.as_seen(model, [[example]])
    assert usual == [[(shown[0].sha256, "Is it?\nGive a very brief answer.", "yes")]]
    assert keys.as_seen(model, [[example._replace(more_images=(shown[1],))]]) != usual
    assert keys.as_seen(model_of(llava, answer={"system": SYSTEM}), [[example]]) != usual


def test_training_leaves_out_and_counts_what_the_model_cannot_take(llava, shown, tmp_path, caplog):
    (llava / "chat_template.jinja").write_text(list(TEMPLATES)[-1])
    one, two = Example(shown[0], "Is it?", "yes"), Example(shown[0], BETWEEN, "no", (shown[1],))
    checkpoints.provide(model_of(llava), [[one, two], [two]], Lora(), 0, tmp_path / "out")
    assert "2 of 3 training examples have several. They are left out." in caplog.text
    assert len((tmp_path / "out/loss.csv").read_text().splitlines()) == 2
    with pytest.raises(DataError, match="takes one image"):
        checkpoints.provide(model_of(llava), [[two]], Lora(), 0, tmp_path / "none")
