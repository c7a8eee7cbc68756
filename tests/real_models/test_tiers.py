"""The tiers, on tiny models of architectures whose caches differ."""

import json
import logging

import pytest
import torch

import architectures
from flout.config.models import LocalModel
from flout.errors import ModelError
from flout.models.backends import local
from flout.models.backends.local import kernels, packed_chat, probes, tiers
from flout.models.backends.local.features import Start
from flout.models.backends.local.holding import Held
from flout.models.conversation import Request
from flout.workspace import Workspace
from support import tiny, zoo

pytestmark = [pytest.mark.real_models, pytest.mark.xdist_group("tiers")]

EXPECTED = {
    "mistral3": "packed",  # Every layer has a window.
    "qwen3_5": "prefix",  # Linear attention.
    "mllama": "prefix",  # Cross-attention.
    "paligemma": "batched",  # A prompt's tokens all see each other.
    "git": "unpadded",  # Its cache is longer than its prompt.
}
OTHERS = sorted({*zoo.ARCHITECTURES} - {*zoo.CANNOT_BE_BUILT, *architectures.REFUSED, *EXPECTED})


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch, set_threads):
    monkeypatch.chdir(tmp_path)
    set_threads(1)


@pytest.fixture(scope="module")
def asked():
    return architectures.conversations()


@pytest.fixture(scope="module")
def folder_of(tmp_path_factory):
    root = tmp_path_factory.mktemp("zoo")
    return lambda name: architectures.built(name, root / name)


def engine_of(folder, **entry):
    config = LocalModel(backend="transformers", id=str(folder), **entry)
    return local.load(config, local.pin(config), Workspace())


def texts(engine, asked):
    return {request: reply.text for request, reply in engine.replies(asked)}


@pytest.mark.parametrize("name", tiny.some(*EXPECTED, of=[*EXPECTED, *OTHERS]))
def test_an_architectures_tier_gives_the_plain_loops_text(name, folder_of, asked):
    result = architectures.tried(folder_of(name), asked)
    assert result.same == result.compared
    assert result.tier.name == EXPECTED.get(name, result.tier.name)


def test_a_model_that_draws_its_reply_is_refused(folder_of):
    with pytest.raises(ModelError, match="draws its whole reply at random"):
        engine_of(folder_of("diffusion_gemma"))


def test_a_hybrid_reads_the_image_and_a_first_turn_once(folder_of, asked, encoded):
    engine, lengths = engine_of(folder_of("qwen3_5")), []
    first = Request.single(architectures.STORY, asked[0].image, 1)
    engine.model.get_decoder().layers[0].register_forward_hook(
        lambda _, __, output: lengths.append(output.shape[:2].numel())
    )
    texts(engine, [first])
    whole = sum(lengths)
    lengths.clear()
    texts(engine, [first.followed_by("Yes.", one) for one in "abcd"])
    own = len(engine.processor.tokenizer.encode("a</s>\nassistant:\n"))
    assert sum(lengths) < whole + 6 * own
    assert len(encoded) == 1
    assert engine.images_at_once == local.IMAGES_HELD


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_a_tier_that_is_slightly_wrong_is_passed_over(dtype, folder_of, monkeypatch, caplog):
    """Its logits are off by less than rounding to 16 bits would make them."""
    caplog.set_level(logging.INFO)
    logits = packed_chat.PackedChat._logits
    monkeypatch.setattr(packed_chat.PackedChat, "_logits", lambda *given: logits(*given) * 1.003)
    assert engine_of(folder_of("llava"), dtype=dtype).choice.tier.name == "prefix"
    assert "takes the tier `prefix`" in caplog.text
    assert "`packed` differs from the plain loop on a probe" in caplog.text


def test_the_probes_run_once_for_a_study_and_again_under_another_library(
    folder_of, monkeypatch, tmp_path
):
    folder, runs, requests = folder_of("llava"), [], probes.requests
    monkeypatch.setattr(probes, "requests", lambda one: runs.append(1) or requests(one))
    assert engine_of(folder).choice == engine_of(folder).choice
    assert len(runs) == 1
    [note] = tmp_path.glob("cache/features/*/*.json")
    note.write_text(json.dumps({"format": 1, "tier": "unknown"}))
    assert engine_of(folder).choice.tier.name == "packed"
    monkeypatch.setattr(tiers.transformers, "__version__", "5.99")
    engine_of(folder)
    assert len(runs) == 3


def test_a_model_that_reads_a_weight_directly_keeps_its_weights(folder_of, asked, monkeypatch):
    from transformers.models.llama.modeling_llama import LlamaMLP

    def direct(self, values):
        gated = self.act_fn(self.gate_proj(values)) * self.up_proj(values)
        return gated @ self.down_proj.weight.T

    expected = architectures.in_the_plain_loop(folder := folder_of("llava"), asked)
    monkeypatch.setattr(LlamaMLP, "forward", direct)
    for _ in ("after the probes", "from their stored result"):
        engine = engine_of(folder)
        assert engine.choice.tier.name == "packed"
        assert not any(isinstance(one.forward, kernels.Linear) for one in engine.model.modules())
        assert texts(engine, asked) == expected


def test_a_layer_that_keeps_a_value_on_itself_is_not_shared_among_threads(folder_of, monkeypatch):
    from transformers.models.llama.modeling_llama import LlamaMLP

    def keeping(self, values, forward=LlamaMLP.forward):
        self.latest = values
        return forward(self, self.latest)

    assert engine_of(folder_of("llava"), tiling=False).choice.has_lanes
    monkeypatch.setattr(LlamaMLP, "forward", keeping)
    assert not engine_of(folder_of("llava"), dtype="bfloat16").choice.has_lanes


def test_positions_that_depend_on_the_length_are_never_shared(asked, tmp_path, monkeypatch):
    path = zoo.build("llava", tmp_path / "llava") / "config.json"
    config = json.loads(path.read_text())
    config["text_config"]["rope_parameters"] |= {"rope_type": "dynamic", "factor": 4.0}
    config["text_config"]["max_position_embeddings"] = 120
    path.write_text(json.dumps(config))
    short, long = asked[0], Request.single(architectures.STORY * 3, asked[0].image, 4)
    engine = engine_of(path.parent)
    assert (engine.choice.tier.name, engine.choice.has_lanes) == ("encoded", False)
    expected = architectures.in_the_plain_loop(path.parent, [short, long])
    assert texts(engine, [short, long]) == expected
    monkeypatch.setattr(tiers, "RARE_LENGTH", 120)
    engine = engine_of(path.parent, device_map="cpu")
    assert (engine.choice.tier.name, texts(engine, [short])[short]) == ("packed", expected[short])
    with pytest.raises(ModelError, match="more than 120 tokens"):
        texts(engine, [short, long])


def test_sixteen_bits_are_probed_in_float32():
    layer = torch.nn.Linear(8, 8, dtype=torch.bfloat16)
    values = torch.randn(2, 8)
    with probes.InFloat32():
        found = layer(values.to(layer.weight.dtype))
    assert torch.equal(found, layer.float()(values))


def test_the_prefixes_of_the_latest_images_are_held_within_a_size():
    starts = [Start((), (image,), text, "") for image in "abc" for text in ("bare", "system")]
    held = Held(most_images=2, most_bytes=10)
    held.add({one: (one.text, 1) for one in starts})
    assert list(held.among(starts)) == starts[2:]
    held.add({starts[2]: ("bare", 9)})
    assert list(held.among(starts)) == [starts[2], starts[5]]
