"""Inference and training on tiny models of each architecture, with random weights."""

import json
import logging
import shutil

import pandas as pd
import pytest
import torch
from safetensors.torch import load_file, save

import plain
from flout import schemas
from flout.answering import predictions
from flout.config.datasets import Demo
from flout.config.models import model_config
from flout.config.training import Lora
from flout.data import images
from flout.data.datasets import demo
from flout.errors import ModelError
from flout.models.ask import ask
from flout.models.backends import local
from flout.models.backends.local import loading, packed_chat
from flout.models.model import Model
from flout.models.types import Request
from flout.runner import memory
from flout.training import loss, trainer
from flout.training.examples import batches
from flout.training.keys import request_of
from support import tiny, workspace_here
from support.arms import arm_of
from support.tiny import some

pytestmark = [pytest.mark.real_models, pytest.mark.xdist_group("architectures")]

LORA = Lora(steps=30, learning_rate=0.02, batch_size=4)
PROMPTS = ["What?", "Is the cup red?", "Is the small red thing on the table a cup?"]


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return {name: make(tmp_path_factory.mktemp(name)) for name, make in tiny.MAKERS.items()}


@pytest.fixture(scope="module")
def sample():
    table = demo.load(Demo(kind="demo", split="train"))
    hashes = table["image"].map(images.check(table["image"]))
    return schemas.conform(table.assign(image_sha256=hashes), schemas.SAMPLE)


def model_of(folder, **entry):
    config = model_config({"backend": "transformers", "id": str(folder), **entry})
    return Model("tiny", config, local.pin(config), workspace_here())


def requests(sample):
    shown = [images.ImageRef(row.image, row.image_sha256) for row in schemas.rows(sample[::20])]
    return [Request.single(prompt, image, 6) for image in shown for prompt in PROMPTS]


def texts(model, asked):
    found = dict(model.backend.replies(asked))
    return [found[request].text for request in asked]


@pytest.mark.parametrize("name", tiny.MAKERS)
@pytest.mark.parametrize("path", ["packed", "plain"])
def test_both_paths_give_the_text_of_plain_generate(
    name, path, folders, sample, caplog, monkeypatch
):
    caplog.set_level(logging.INFO)
    model, asked = model_of(folders[name], fast=path == "packed"), requests(sample)
    untouched = loading.load(model.config, model.pin)
    expected = [plain.generate(*untouched, one.image.open(), one.prompt, 6) for one in asked]
    assert len(set(expected)) > len(PROMPTS)
    assert texts(model, asked) == expected
    assert f"takes the tier `{path}`" in caplog.text
    if path == "plain":
        return
    monkeypatch.setattr(packed_chat, "PACK_TOKENS", 5)
    assert texts(model, asked) == expected
    assert texts(model_of(folders[name], device_map="cpu"), asked) == expected


@pytest.mark.parametrize("name", some("llava", "qwen3_vl", of=tiny.MAKERS))
def test_each_image_is_encoded_once_over_all_wordings_and_jobs(name, folders, sample, encoded):
    asked = requests(sample)
    assert texts(model_of(folders[name]), asked) == texts(model_of(folders[name]), asked)
    assert len(encoded) == len({one.image for one in asked})


def test_settings_for_images_and_prompts_change_the_replies_and_their_keys(folders, sample):
    asked, usual = requests(sample), model_of(folders["llava"])
    assert usual.backend.processor.image_processor.backend == "pil"
    for entry in (
        {"chat_template_kwargs": {"enable_thinking": True}},
        {"image_processor_kwargs": {"do_normalize": False, "do_rescale": False}},
    ):
        assert texts(model_of(folders["llava"], **entry), asked) != texts(usual, asked)
        assert model_of(folders["llava"], **entry).store.key(asked[0]) != usual.store.key(asked[0])
    other = model_of(folders["llava"], image_processor="torchvision")
    assert other.backend.processor.image_processor.backend == "torchvision"
    assert other.store.key(asked[0]) != usual.store.key(asked[0])
    with pytest.raises(ModelError, match="has no setting max_pixles"):
        texts(model_of(folders["llava"], image_processor_kwargs={"max_pixles": 1}), asked)


def test_an_offloaded_output_layer_gives_the_same_text(folders, sample, caplog):
    caplog.set_level(logging.INFO)
    asked, places = requests(sample), {"model": "cpu", "lm_head": "disk"}
    expected = texts(model_of(folders["llava"]), asked)
    assert texts(model_of(folders["llava"], device_map=places), asked) == expected
    assert "takes the tier `packed`" in caplog.text


def test_a_full_feature_cache_takes_no_more(folders, sample, tmp_path):
    texts(model_of(folders["llava"], feature_cache_mb=0), requests(sample))
    assert not list(tmp_path.glob("cache/features/*/*.safetensors"))


@pytest.mark.skipif(torch.cuda.is_available(), reason="it takes a machine without a GPU")
def test_a_job_that_was_given_a_gpu_and_finds_none_stops(monkeypatch):
    monkeypatch.setenv("SLURM_JOB_GPUS", "0")
    with pytest.raises(ModelError, match="was given a GPU"):
        loading.resolve_device("auto")
    assert loading.resolve_device("cpu").type == "cpu"


def test_memory_follows_the_size_of_the_model(folders, tmp_path, monkeypatch):
    def asked(model_id, **entry):
        config = model_config({"backend": "transformers", "id": str(model_id), **entry})
        return memory.needed_mb(config, tmp_path / "no pin.json")

    assert asked("Qwen/Qwen3-VL-32B-Instruct", dtype="bfloat16") == 80_800
    assert asked("lab/unsized") == asked(folders["llava"]) == 8000
    monkeypatch.setattr(memory, "HEADROOM", 1000)
    weights = sum(one.numel() for one in model_of(folders["llava"]).backend.model.parameters())
    assert asked(folders["llava"]) == round(weights * 4 / 1000) + 4000


@pytest.mark.parametrize("name", some("qwen2_vl", of=["llava", "qwen2_vl", "gemma3"]))
def test_lanes_and_shared_decoding_change_no_reply(name, folders, sample, set_threads):
    model, shown = model_of(folders[name]), schemas.rows(sample.drop_duplicates("image")[:5])
    asked = [
        Request.single(prompt, images.ImageRef(row.image, row.image_sha256), 2 + number)
        for number, row in enumerate(shown)
        for prompt in PROMPTS[: 1 + number]
    ]
    singly = [texts(model, [one])[0] for one in asked]
    assert len({one.image for one in asked}) == 5 < len(set(singly))
    for threads in (1, 2, 4):
        set_threads(threads)
        shutil.rmtree("cache/features")
        assert texts(model_of(folders[name]), asked) == singly


def test_a_smaller_batch_follows_running_out_of_memory(folders, sample, monkeypatch):
    model, asked = model_of(folders["llava"]), requests(sample)
    expected, decode, room = texts(model, asked), model.backend.decoder.decode, 1

    def cramped(wordings):
        if len(wordings) > room:
            raise torch.OutOfMemoryError
        return decode(wordings)

    monkeypatch.setattr(model.backend.decoder, "decode", cramped)
    assert texts(model, asked) == expected
    room = 0
    with pytest.raises(ModelError, match="out of memory on a single question"):
        texts(model, asked)


@pytest.mark.long
def test_four_shards_give_the_predictions_of_one(sample):
    def run(shards):
        shutil.rmtree("cache/replies", ignore_errors=True)
        model = model_of("HuggingFaceTB/SmolVLM-256M-Instruct", tiling=False)
        parts = (predictions.questions_of_shard(few, n, shards) for n in range(shards))
        answered = [predictions.answer(model, part, arms) for part in parts]
        return predictions.gather(pd.concat(answered)).reset_index(drop=True), answered

    few = sample[2:18:2]
    arms = {"control/blind": arm_of("blind", few)}
    (whole, _), (joined, parts) = run(1), run(4)
    assert sum(not part.empty for part in parts) > 1
    assert whole.equals(joined)


def train(folder, sample, out, lora=LORA):
    trainer.train(model_of(folder), batches(sample, [], lora, 0), lora, 0, "code", out)
    return (out / "adapter_model.safetensors").read_bytes()


@pytest.mark.parametrize("name", tiny.MAKERS)
@torch.no_grad()
def test_the_loss_is_the_models_own_on_the_answer_alone(name, folders, sample):
    model = model_of(folders[name])
    split, examples = model.backend.decoder, batches(sample, [], LORA, 0)[0]
    expected = 0
    for example in examples:
        text, image = (
            split.chat.render(model.answer_prompt(example.wording), 1),
            [example.image.open()],
        )
        inputs = split.chat.inputs(
            f"{text} {example.answer}{split.chat.processor.tokenizer.eos_token}", image
        )
        labels = inputs["input_ids"].clone()
        labels[:, : split.chat.inputs(text, image)["input_ids"].shape[1]] = -100
        expected += (
            split.chat.model(**inputs, labels=labels).loss.item() * (labels >= 0).sum().item()
        )
    found = loss.summed_loss(
        [loss.encode(split, request_of(model, one), one.answer) for one in examples]
    )
    assert found.item() == pytest.approx(expected, rel=1e-4)


def test_a_checkpoint_has_learnt_and_is_a_model_with_replies_of_its_own(
    folders, sample, tmp_path, caplog
):
    caplog.set_level(logging.INFO)
    train(folders["llava"], sample.assign(majority_answers=[["yes"]] * len(sample)), tmp_path / "a")
    curve = pd.read_csv(tmp_path / "a/loss.csv")["loss"]
    assert len(curve) == LORA.steps
    assert curve[-5:].mean() < curve[:5].mean() / 2
    assert len(list(tmp_path.glob("cache/features/*/*.safetensors"))) == sample["image"].nunique()
    base, checkpoint, asked = model_of(folders["llava"]), model_of(tmp_path / "a"), requests(sample)
    assert ask(base, asked) != ask(checkpoint, asked)
    assert caplog.text.count("takes the tier `packed`") == 2
    assert len(list(tmp_path.glob("cache/features/*"))) == 1
    assert (
        model_of(shutil.copytree(tmp_path / "a", tmp_path / "moved")).pin.revision
        == checkpoint.pin.revision
    )
    train(folders["llava"], sample, tmp_path / "b", LORA.model_copy(update={"steps": 1}))
    assert model_of(tmp_path / "b").store.key(asked[0]) != checkpoint.store.key(asked[0])
    (tmp_path / "a/flout.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(ModelError, match="newer flout"):
        model_of(tmp_path / "a")


@pytest.mark.parametrize("name", some("qwen3_vl", of=["llava", "qwen2_5_vl", "qwen3_vl", "gemma3"]))
def test_training_and_answering_store_the_same_features(name, folders, sample, tmp_path):
    def stored():
        return {
            path.name: save(load_file(path))
            for path in tmp_path.glob("cache/features/*/*.safetensors")
        }

    few = sample[::20]
    train(folders[name], few, tmp_path / "out", LORA.model_copy(update={"steps": 1}))
    by_training = stored()
    shutil.rmtree("cache/features")
    texts(model_of(folders[name]), requests(sample))
    assert by_training
    assert by_training.items() <= stored().items()


def test_a_stopped_job_goes_on_from_its_saved_step_to_the_same_weights(
    folders, sample, tmp_path, monkeypatch, caplog
):
    caplog.set_level(logging.INFO)
    lora = LORA.model_copy(update={"steps": 8})
    expected = train(folders["llava"], sample, tmp_path / "whole", lora)
    shutil.rmtree("cache/training")
    step, left = trainer.Trainer._step, iter(range(5))
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(trainer, "SAVING_SHARE", float("inf"))
        patch.setattr(trainer.Trainer, "_step", lambda *given: (next(left), step(*given))[1])
        train(folders["llava"], sample, tmp_path / "stopped", lora)
    assert train(folders["llava"], sample, tmp_path / "resumed", lora) == expected
    assert "from step 5 of 8" in caplog.text


def test_training_splits_a_batch_that_does_not_fit(folders, sample, tmp_path, monkeypatch):
    def cramped(batch):
        if len(batch) > 1:
            raise torch.OutOfMemoryError
        return loss.summed_loss(batch)

    lora = LORA.model_copy(update={"steps": 3})
    monkeypatch.setattr(trainer, "DROPOUT", 0.0)
    train(folders["llava"], sample, tmp_path / "whole", lora)
    shutil.rmtree("cache/training")
    monkeypatch.setattr(trainer, "summed_loss", cramped)
    train(folders["llava"], sample, tmp_path / "split", lora)
    whole, split = (pd.read_csv(tmp_path / one / "loss.csv")["loss"] for one in ("whole", "split"))
    assert list(split) == pytest.approx(list(whole), rel=1e-3)
