"""Answering and training on a GPU, with tiny models of random weights."""

import gc
import logging
import shutil
from contextlib import contextmanager
from functools import cache

import pandas as pd
import pytest
import torch

import plain
from flout import schemas
from flout.config.datasets import Demo
from flout.config.models import model_config
from flout.config.training import Lora
from flout.data import images
from flout.data.datasets import demo
from flout.errors import ModelError
from flout.models.backends import local
from flout.models.backends.local import batching, loading
from flout.models.model import Model
from flout.models.types import Request
from flout.training import trainer
from flout.training.examples import batches
from support import tiny, workspace_here

pytestmark = [
    pytest.mark.real_models,
    pytest.mark.xdist_group("cuda"),
    pytest.mark.skipif(not torch.cuda.is_available(), reason="it takes a GPU with CUDA"),
]

CHAT = tiny.MAKERS | {"idefics3": lambda folder: tiny.idefics3(folder, tiny.tokenizer_of_smolvlm())}
MAKERS = CHAT | {"blip": tiny.blip}
PROMPTS = ["What?", "Is the cup red?", "Is the small red thing on the table a cup?"]
LORA = Lora(steps=30, learning_rate=0.02, batch_size=4)
MB = 2**20


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO)


@pytest.fixture(scope="module")
def folder_of(tmp_path_factory):
    return cache(lambda name: MAKERS[name](tmp_path_factory.mktemp(name)))


@pytest.fixture(scope="module")
def sample():
    table = demo.load(Demo(kind="demo", split="train"))
    hashes = table["image"].map(images.check(table["image"]))
    table = table.assign(image_sha256=hashes, majority_answers=[["yes"]] * len(table))
    return schemas.conform(table, schemas.SAMPLE)


@pytest.fixture(scope="module")
def shown(sample):
    return [images.ImageRef(*one) for one in images.check(sample["image"]).items()]


@pytest.fixture(scope="module")
def asked(shown):
    """Images of several shapes, with unequal numbers of wordings and unequal limits."""
    return [
        Request.single(prompt, image, 2 + (number + place) % 4)
        for number, image in enumerate(shown)
        for place, prompt in enumerate(PROMPTS[: 1 + number % 3])
    ]


@pytest.fixture(scope="module")
def many(shown):
    return [
        Request.single(f"Are there {count} cups?", one, 3) for one in shown for count in range(100)
    ]


def model_of(folder, **entry):
    config = model_config({"backend": "transformers", "id": str(folder), **entry})
    return Model("tiny", config, local.pin(config), workspace_here())


def tier_of(name):
    return "batched" if name == "blip" else "packed"


def replies(model, asked):
    found = list(model.backend.replies(asked))
    assert len(found) == len(asked)
    return list(map(dict(found).get, asked))


def texts(model, asked):
    return [one.text for one in replies(model, asked)]


def plain_texts(model, asked):
    untouched = loading.load(model.config, model.pin)
    return [
        plain.generate(*untouched, one.image.open(), one.prompt, one.max_tokens) for one in asked
    ]


def train(model, sample, out, lora=LORA):
    trainer.train(model, batches(sample, [], lora, 0), lora, 0, "code", out)
    return pd.read_csv(out / "loss.csv")["loss"]


@contextmanager
def room_for(more_bytes):
    """PyTorch's allocator refuses to go further, just as it does on a full card."""
    gc.collect()
    torch.cuda.empty_cache()
    total = torch.cuda.mem_get_info()[1]
    torch.cuda.set_per_process_memory_fraction((torch.cuda.memory_reserved() + more_bytes) / total)
    try:
        yield
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)


@contextmanager
def no_room():
    """Not even in the gaps of the memory that PyTorch holds."""
    with room_for(0):
        filling = []
        for size in (MB, 2**14, 512):
            with pytest.raises(torch.OutOfMemoryError):
                while True:
                    filling.append(torch.empty(size, dtype=torch.uint8, device="cuda"))
        yield


@pytest.mark.parametrize("name", MAKERS)
def test_in_float32_both_paths_give_the_plain_loops_text(name, folder_of, asked, caplog):
    expected = plain_texts(model_of(folder_of(name)), asked)
    assert len(set(expected)) > len(PROMPTS)
    for _ in ("encoding the images", "from their stored features"):
        assert texts(model_of(folder_of(name)), asked) == expected
    assert caplog.text.count(f"on cuda:0 in float32 takes the tier `{tier_of(name)}`") == 2
    assert texts(model_of(folder_of(name), fast=False), asked) == expected


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
@pytest.mark.parametrize("name", MAKERS)
def test_in_16_bits_most_replies_begin_as_the_plain_loops(name, dtype, folder_of, asked, caplog):
    """Random weights leave many near ties, which rounding decides."""
    first = [Request.single(one.prompt, one.image, 1) for one in asked]
    model = model_of(folder_of(name), dtype=dtype)
    pairs = zip(texts(model, first), plain_texts(model, first), strict=True)
    assert sum(ours == theirs for ours, theirs in pairs) > len(first) / 2
    assert any(texts(model, asked))
    assert f"on cuda:0 in {dtype} takes the tier `{tier_of(name)}`" in caplog.text


def test_auto_is_bfloat16_where_the_card_has_it(folder_of):
    expected = torch.bfloat16 if torch.cuda.get_device_capability()[0] >= 8 else torch.float32
    assert model_of(folder_of("llava"), dtype="auto").backend.model.dtype == expected


@pytest.mark.parametrize(
    ("entry", "path"),
    [
        ({"device": "cuda"}, "packed"),
        ({"device": "cuda:0"}, "packed"),
        ({"device_map": "auto"}, "packed"),
        ({"device_map": {"model": 0, "lm_head": "cpu"}}, "packed"),
        ({"device_map": {"model": "cpu", "lm_head": 0}}, "packed"),
    ],
    ids=str,
)
def test_every_placement_gives_the_cpus_text(entry, path, folder_of, asked, caplog):
    blind = [*asked, Request.single("Is the sky blue?", None, 4)]
    expected = texts(model_of(folder_of("llava"), device="cpu", feature_cache_mb=0), blind)
    caplog.clear()
    assert texts(model_of(folder_of("llava"), **entry), blind) == expected
    assert f"on cuda:0 in float32 takes the tier `{path}`" in caplog.text


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
@pytest.mark.parametrize(("bits", "path"), [("4bit", "packed"), ("8bit", "encoded")])
def test_a_quantized_model_gives_the_plain_loops_text(bits, path, dtype, folder_of, asked, caplog):
    pytest.importorskip("bitsandbytes")
    model = model_of(folder_of("llava"), quantization=bits, dtype=dtype)
    pairs = zip(texts(model, asked), plain_texts(model, asked), strict=True)
    same = sum(ours == theirs for ours, theirs in pairs)
    assert same == len(asked) if dtype == "float32" else same > len(asked) / 3
    assert f"on cuda:0 in {dtype} takes the tier `{path}`" in caplog.text


@pytest.mark.parametrize("name", ["llava", "qwen2_5_vl", "gemma3"])
def test_a_batch_takes_no_more_than_the_memory_that_it_was_sized_for(
    name, folder_of, many, monkeypatch
):
    model, free = model_of(folder_of(name)), 150 * MB
    expected, before = texts(model, many), torch.cuda.memory_allocated()
    assert free < batching.free_bytes(model.backend.model) < torch.cuda.mem_get_info()[1]
    monkeypatch.setattr(batching, "free_bytes", lambda _: free)
    torch.cuda.reset_peak_memory_stats()
    assert texts(model, many) == expected
    assert free / 10 < torch.cuda.max_memory_allocated() - before < free


def test_no_reply_is_lost_when_the_memory_runs_out(folder_of, many, caplog):
    model = model_of(folder_of("llava"))
    expected = texts(model, many)
    with room_for(40 * MB):
        assert texts(model, many) == expected
    assert "Out of memory with" in caplog.text
    model.backend.forget_images()
    with no_room(), pytest.raises(ModelError, match="out of memory on a single question"):
        texts(model, many)
    assert texts(model, many) == expected


def test_running_out_of_memory_at_any_stage_of_loading_gives_advice(folder_of, asked):
    """In 16 bits, the output layer's copy in float32 comes after the weights."""
    outcomes = []
    for more in range(0, 120 * MB, 4 * MB):
        with no_room():
            limit = torch.cuda.memory_reserved() + more
            torch.cuda.set_per_process_memory_fraction(limit / torch.cuda.mem_get_info()[1])
            try:
                outcomes.append(texts(model_of(folder_of("llava"), dtype="bfloat16"), asked[:1]))
                break
            except ModelError as error:
                outcomes.append(str(error))
    *failures, answered = outcomes
    assert isinstance(answered, list)
    assert failures
    assert all("ran out of memory" in one for one in failures)


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        *((name, {"dtype": "bfloat16"}) for name in CHAT),
        ("llava", {"dtype": "float32"}),
        ("llava", {"dtype": "float16"}),
        ("llava", {"dtype": "bfloat16", "device_map": "auto"}),
        ("llava", {"dtype": "bfloat16", "quantization": "4bit"}),
        ("llava", {"dtype": "bfloat16", "quantization": "8bit"}),
    ],
    ids=str,
)
def test_the_loss_falls_and_the_checkpoint_answers(name, entry, folder_of, sample, asked, tmp_path):
    if "quantization" in entry:
        pytest.importorskip("bitsandbytes")
    base = model_of(folder_of(name), **entry)
    curve = train(base, sample, tmp_path / "out")
    assert curve[-5:].mean() < curve[:5].mean() * 0.95
    checkpoint = model_of(tmp_path / "out", **entry)
    assert checkpoint.backend.model.device.type == "cuda"
    assert texts(checkpoint, asked) != texts(base, asked)


def test_without_bfloat16_the_loss_falls_in_float16(folder_of, sample, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda *_, **__: False)
    curve = train(model_of(folder_of("llava")), sample, tmp_path / "out")
    assert curve[-5:].mean() < curve[:5].mean() * 0.75


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_a_stopped_job_goes_on_to_the_same_losses(
    dtype, folder_of, sample, tmp_path, monkeypatch, caplog
):
    model, lora = model_of(folder_of("llava"), dtype=dtype), LORA.model_copy(update={"steps": 10})
    expected = train(model, sample, tmp_path / "whole", lora)
    shutil.rmtree("cache/training")
    step, left = trainer.Trainer._step, iter(range(5))
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(trainer, "SAVING_SHARE", float("inf"))
        patch.setattr(trainer.Trainer, "_step", lambda *given: (next(left), step(*given))[1])
        train(model, sample, tmp_path / "stopped", lora)
    resumed = train(model, sample, tmp_path / "resumed", lora)
    assert "from step 5 of 10, on cuda:0" in caplog.text
    assert list(resumed) == pytest.approx(list(expected), rel=1e-3)


def test_training_splits_a_batch_when_the_memory_runs_out(
    folder_of, sample, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(trainer, "DROPOUT", 0.0)
    model, lora = model_of(folder_of("llava")), Lora(steps=3, batch_size=256)
    expected = train(model, sample, tmp_path / "whole", lora)
    shutil.rmtree("cache/training")
    with room_for(150 * MB):
        split = train(model, sample, tmp_path / "split", lora)
    assert "Out of memory with 256 examples" in caplog.text
    assert list(split) == pytest.approx(list(expected), rel=1e-2)
