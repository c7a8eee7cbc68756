"""`benchmarks/gpu.py` at its tiny size, on the CPU."""

import gc
import sys
import time
from dataclasses import replace

import huggingface_hub.constants
import pytest
import torch
import transformers as hf
from torch.utils.flop_counter import FlopCounterMode

import gpu
import qwen_shapes
import random_weights
from flout.models.types import Reply
from gpu_parts import devices, floor, questions, verdicts, vllm_process
from gpu_parts.loop import Loop

CPU = torch.device("cpu")
FAKE_VLLM = """
from types import SimpleNamespace

SamplingParams = SimpleNamespace

class LLM:
    def __init__(self, folder, **settings):
        pass

    def generate(self, prompts, sampling, use_tqdm):
        for one in prompts:
            assert ("<|image_pad|>" in one["prompt"]) == ("multi_modal_data" in one)
        return [SimpleNamespace(outputs=[SimpleNamespace(text="?")]) for _ in prompts]
"""


@pytest.fixture(autouse=True)
def _offline_on_the_cpu(monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    random_weights.save("qwen3-vl-tiny", made := tmp_path_factory.mktemp("gpu") / "model", CPU)
    return made


def install_vllm(source, folder, monkeypatch):
    (folder / "vllm.py").write_text(source)
    monkeypatch.setenv("PYTHONPATH", str(folder))


def models_in_memory():
    gc.collect()
    return sum(issubclass(type(one), hf.PreTrainedModel) for one in gc.get_objects())


def test_every_check_holds_and_no_model_outlives_its_part(tmp_path, monkeypatch, capsys, caplog):
    caplog.set_level("ERROR", "bitsandbytes")  # Its warning has a traceback, which holds the model.
    install_vllm(FAKE_VLLM, tmp_path, monkeypatch)
    before, left = models_in_memory(), []
    monkeypatch.setattr(devices, "cleared", lambda: left.append(models_in_memory() - before))
    assert gpu.main(["--vllm-python", sys.executable], time.time()) == 0
    printed = capsys.readouterr().out
    assert "pass: in float32, 32 of 32 texts are the plain loop's" in printed
    assert "in 16 bits, flout's log-probabilities are" in printed
    assert "of the floor's rate. The aim is 0.5." in printed
    assert "pass: 12 steps of training" in printed
    assert "0 of 64 texts are flout's" in printed
    assert max(left) <= 0


@pytest.mark.parametrize(("word", "code"), [(verdicts.FAIL, 1), (verdicts.SHORT, 0)])
def test_only_a_failed_check_changes_the_exit_code(word, code, monkeypatch):
    found = [verdicts.Verdict(word, ""), verdicts.Verdict(verdicts.PASS, "")]
    monkeypatch.setattr(gpu.Benchmark, "__init__", lambda self, *_: setattr(self, "say", print))
    monkeypatch.setattr(gpu.Benchmark, "verdicts", lambda *_: found)
    assert gpu.main([], time.time()) == code


def replies(text="a", log_prob=-1.0, lead=1.0):
    return {"request": Reply(text, "ok", usage={"lead": lead}, log_probs={"a": log_prob})}


@pytest.mark.parametrize(
    ("exact", "ours", "word"),
    [
        (replies(), replies(log_prob=-1.001), verdicts.PASS),
        (replies(), replies(log_prob=-1.1), verdicts.FAIL),
        (replies(), replies("b"), verdicts.FAIL),
        (replies(lead=0.001), replies("b"), verdicts.PASS),
        (replies(), {"request": Reply("a", "ok")}, verdicts.FAIL),
    ],
)
def test_float32_allows_for_rounding_alone(exact, ours, word):
    assert verdicts.in_float32(exact, ours).word == word


@pytest.mark.parametrize(
    ("ours", "word"), [(-0.95, verdicts.PASS), (-1.12, verdicts.SHORT), (-1.2, verdicts.FAIL)]
)
def test_16_bits_are_held_to_the_plain_loops_error(ours, word):
    found = verdicts.in_16_bits(replies(), replies(log_prob=-1.1), replies(log_prob=ours))
    assert found.word == word


@pytest.mark.parametrize(("size", "published"), [("8b", 8_767_123_696), ("2b", 2_127_532_032)])
def test_a_shape_has_the_published_number_of_weights(size, published, folder, monkeypatch):
    monkeypatch.setattr(
        qwen_shapes, "tokenizer", lambda _: hf.AutoTokenizer.from_pretrained(folder)
    )
    with torch.device("meta"):
        model = hf.AutoModelForImageTextToText.from_config(qwen_shapes.qwen3_vl(size)[0])
    assert model.num_parameters() == published
    assert 4 * published < gpu.SIZES[size].device_gb * 1e9


def test_the_floor_is_what_one_reply_takes_and_counts_nothing_twice(folder, tmp_path):
    [[first, *_]] = questions.talks(questions.sample(1, tmp_path / "images"))
    loop, request = Loop(folder, "float32", CPU), first.first
    with FlopCounterMode(display=False) as counter:
        alone = loop([request])
    counted = counter.get_flop_counts()["Global"]
    weights = sum(n for kind, n in counted.items() if "dot_product" not in str(kind))
    shape = hf.AutoConfig.from_pretrained(folder), hf.AutoProcessor.from_pretrained(folder)
    once = floor.operations(*shape, alone)
    assert once["weights"] == pytest.approx(weights, rel=0.002)
    twice = floor.operations(*shape, alone | {replace(request, index=1): alone[request]})
    text = shape[0].text_config
    assert twice - once == {"weights": 2 * 4 * text.hidden_size * text.vocab_size}


@pytest.mark.parametrize(
    ("source", "seconds", "said"),
    [("import time; time.sleep(60)", 0.1, "the time was up"), ("1 / 0", 60, "ZeroDivisionError")],
)
def test_a_vllm_that_hangs_or_fails_is_reported(source, seconds, said, tmp_path, monkeypatch):
    install_vllm(source, tmp_path, monkeypatch)
    with pytest.raises(vllm_process.NoResult, match=said):
        vllm_process.results(sys.executable, tmp_path / "model", "bfloat16", None, [], seconds)


def test_the_size_is_the_largest_that_fits():
    assert [gpu.chosen_size(None, free) for free in (84, 24, 6, None)] == [
        "8b",
        "2b",
        *["tiny"] * 2,
    ]
    with pytest.raises(SystemExit, match=r"has 24 GB free\. Try --size 2b"):
        gpu.chosen_size("8b", 24)
    with pytest.raises(SystemExit, match="needs a GPU"):
        gpu.chosen_size("8b", None)
