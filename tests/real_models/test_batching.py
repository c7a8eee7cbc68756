"""The path that a GPU takes, on the CPU: `device_map` switches the CPU's lanes off."""

import json
import threading
from contextvars import copy_context

import pytest
import torch

import plain
from flout import schemas
from flout.answering.predictions import answer
from flout.config.datasets import Demo
from flout.config.models import model_config
from flout.data import images
from flout.data.datasets import demo
from flout.errors import ModelError
from flout.models.backends import local
from flout.models.backends.local import batching, devices, int8, kernels, loading
from flout.models.model import Model
from flout.models.pinning import FETCHING
from flout.models.types import Request
from flout.workspace import Workspace
from support import tiny, workspace_here

pytestmark = [pytest.mark.real_models, pytest.mark.xdist_group("batching")]

PROMPTS = ["What?", "Is the cup red?", "Is the small red thing on the table a cup?"]


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def llava(tmp_path_factory):
    return tiny.llava(tmp_path_factory.mktemp("llava"))


@pytest.fixture(scope="module")
def asked():
    """Images of several shapes, with unequal numbers of wordings and unequal limits."""
    hashes = images.check(demo.load(Demo(kind="demo"))["image"].unique()[:5])
    return [
        Request.single(prompt, images.ImageRef(*image), 2 + (number + place) % 4)
        for number, image in enumerate(hashes.items())
        for place, prompt in enumerate(PROMPTS[: 1 + number % 3])
    ]


def config_of(folder, **entry):
    return model_config({"backend": "transformers", "id": str(folder), **entry})


def engine_of(folder, **entry):
    return local.load(config := config_of(folder, **entry), local.pin(config), Workspace())


def texts(engine, asked):
    found = list(engine.replies(asked))
    assert len(found) == len(asked)
    return [dict(found)[request].text for request in asked]


def rows_of_calls(engine):
    rows = []
    engine.model.get_decoder().layers[0].register_forward_hook(
        lambda _, given, __: rows.append(len(given[0]))
    )
    return rows


@pytest.mark.parametrize("name", tiny.some("qwen3_vl", "gemma3", of=tiny.MAKERS))
def test_one_batch_gives_the_plain_loops_text_also_after_running_out_of_memory(
    name, asked, tmp_path, caplog
):
    config = config_of(folder := tiny.MAKERS[name](tmp_path / "model"))
    untouched = loading.load(config, local.pin(config))
    expected = [
        plain.generate(*untouched, one.image.open(), one.prompt, one.max_tokens) for one in asked
    ]
    engine = engine_of(folder, device_map="cpu", feature_cache_mb=0)
    rows = rows_of_calls(engine)
    assert texts(engine, asked) == expected
    assert max(rows) == 5
    calls = len(rows)

    # Every call of the text model in turn: among the prefixes, in the prefill and in decoding.
    for failing in range(calls - 1):
        engine._batch = batching.MOST_WORDINGS
        engine.forget_images()
        rows.clear()

        def cramped(*_, failing=failing):
            if len(rows) == failing + 1:
                raise torch.OutOfMemoryError

        with engine.model.get_decoder().layers[-1].register_forward_hook(cramped):
            assert texts(engine, asked) == expected
    assert caplog.text.count("Out of memory") == calls - 1


def test_without_room_for_the_output_layers_copy_its_own_weights_serve(llava, asked, monkeypatch):
    def cramped(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(kernels, "Linear", cramped)
    engine = engine_of(llava, dtype="bfloat16")
    assert engine.choice.tier.name == "packed"
    assert all(texts(engine, asked))


def test_blip_gives_the_same_text_in_one_batch_as_singly(asked):
    engine = engine_of("Salesforce/blip-vqa-base", device_map="cpu")
    few = [*asked[:3], Request.single("Is the sky blue?", None, 4)]
    assert texts(engine, few) == [texts(engine, [one])[0] for one in few]


def test_batches_follow_the_free_memory(llava, asked, monkeypatch):
    engine, sizes = engine_of(llava, device_map="cpu"), []
    groups = [
        [engine.decoder.asked(one) for one in asked if one.image == image]
        for image in {one.image: 0 for one in asked}
    ]
    [whole] = batching.batches(groups, engine.decoder, engine.model)
    expected, needed = texts(engine, asked), batching.needed_bytes(whole, engine.model)
    for share in (0, 0.6, 1.01):
        monkeypatch.setattr(
            batching, "free_bytes", lambda _, share=share: share * needed / batching.SHARE_OF_FREE
        )
        sizes.append(len(list(batching.batches(groups, engine.decoder, engine.model))))
        assert texts(engine, asked) == expected
    assert sizes[0] == 5 > sizes[1] > sizes[2] == 1


def test_workers_read_a_bounded_number_of_images_ahead(llava, asked, monkeypatch):
    engine, readers = engine_of(llava, device_map="cpu"), []
    read = engine.decoder.read
    monkeypatch.setattr(
        engine.decoder,
        "read",
        lambda image: readers.append(threading.current_thread()) or read(image),
    )
    monkeypatch.setattr(batching, "READ_AHEAD", 2)
    monkeypatch.setattr(batching, "MOST_IMAGES", 1)
    replies = engine.replies(asked)
    next(replies)
    replies.close()
    assert 2 <= len(readers) <= 3
    assert not any(one.is_alive() for one in readers)


def test_auto_is_settled_by_the_first_job_and_shares_the_replies_of_that_dtype(
    llava, asked, monkeypatch, tmp_path
):
    def model(dtype):
        return Model(
            "tiny", config := config_of(llava, dtype=dtype), local.pin(config), workspace_here()
        )

    monkeypatch.setattr(devices, "has_bfloat16", lambda _: True)
    estimating = copy_context()
    estimating.run(FETCHING.set, False)
    assert estimating.run(model, "auto").config.dtype == "auto"
    assert not list(tmp_path.glob("cache/dtypes/*"))

    assert model("auto").backend.model.dtype == torch.bfloat16
    monkeypatch.setattr(devices, "has_bfloat16", lambda _: False)
    later = model("auto")
    assert later.store.key(asked[0]) == model("bfloat16").store.key(asked[0])
    sample = demo.load(Demo(kind="demo"))[:1].assign(
        image=asked[0].image.path, image_sha256=asked[0].image.sha256
    )
    sample = schemas.conform(sample, schemas.SAMPLE)
    assert answer(later, sample, {})["model_version"][0].endswith(" in bfloat16")

    [note] = tmp_path.glob("cache/dtypes/*.json")
    note.write_text(json.dumps({"format": 2}))
    with pytest.raises(ModelError, match="newer flout"):
        model("auto")
    note.unlink()
    assert model("auto").config.dtype == "float32"


@pytest.mark.parametrize("shape", [(1, 64), (300, 768), (2, 7, 24), (5, 3)])
@torch.inference_mode()
def test_an_int8_layer_is_close_to_its_own_also_at_the_ends_of_its_range(shape):
    torch.manual_seed(0)
    layer, values = torch.nn.Linear(shape[-1], 40), torch.randn(shape)
    values[..., 0] *= 30
    spikes = (torch.arange(shape[-1]) % int8.MIXED == 0).expand(40, -1)
    for weight in (layer.weight.clone(), spikes):
        layer.weight.copy_(weight)  # Once mixed, the second has every weight at its largest.
        for given in (values, torch.zeros(shape)):
            assert (int8.Linear(layer)(given) - layer(given)).norm() <= 0.04 * layer(given).norm()


def test_int8_is_another_model_with_features_of_its_own(llava, asked, tmp_path):
    configs = config_of(llava), config_of(llava, vision_quantization="int8")
    identities = [local.identity(one, local.pin(one)) for one in configs]
    assert identities[1] == identities[0] | {"vision_quantization": "int8"} != identities[0]
    splits = [local.load(one, local.pin(one), Workspace()).decoder for one in configs]
    calls = (one.opened(one.read(one.asked(asked[0]).start))[1] for one in splits)
    exact, rounded = (one.options["mm_encoder_outputs"]["image"].pooler_output[0] for one in calls)
    assert 0 < (exact - rounded).norm() < 0.05 * exact.norm()
    assert len(list(tmp_path.glob("cache/features/*"))) == 2
    with pytest.raises(ValueError, match="takes `dtype: float32`"):
        config_of(llava, vision_quantization="int8", dtype="auto")
