"""Check and time flout on a GPU, with Qwen3-VL's shape and random weights. Nothing is downloaded.

It exits with 1 if a check of correctness fails. An aim that is missed is only printed as short.
"""

import argparse
import logging
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, gettempdir
from typing import NamedTuple

import huggingface_hub.constants
import psutil
import torch
import transformers as hf

import random_weights
from gpu_parts import devices, floor, questions, verdicts, vllm_process
from gpu_parts.loop import Loop
from gpu_parts.ours import Flout
from gpu_parts.questions import Replies, Talk
from gpu_parts.verdicts import Verdict

SECONDS = 480
REPEATS, SECONDS_FOR_REPEATS = 3, 60
"""No further repeat starts after so many seconds of them."""


class Size(NamedTuple):
    checked: int
    """How many images the plain loop is asked about."""
    timed: int
    """How many flout is asked about in each repeat."""
    side: int
    """Of the matrices that give the device's rate."""
    device_gb: int
    """What the model needs in float32, with room to work."""
    disk_gb: int
    """For the weights in 16 bits, and the images' features."""


SIZES = {
    "8b": Size(8, 96, 8192, 40, 23),
    "2b": Size(8, 96, 8192, 11, 7),
    "tiny": Size(2, 4, 128, 0, 0),
}


class Run(NamedTuple):
    replies: Replies
    seconds: float

    @property
    def rate(self) -> float:
        return len(self.replies) / self.seconds


class Benchmark:
    """One model is in memory at a time, since each is held only by the method that loads it."""

    def __init__(self, size: str, device: torch.device, scratch: Path, started: float) -> None:
        self._started, self._size, self._device = started, SIZES[size], device
        self._folder, self._half = scratch / "model", devices.sixteen_bits(device)
        weights = random_weights.save(f"qwen3-vl-{size}", self._folder, device)
        name = torch.cuda.get_device_name(device) if device.type == "cuda" else "the CPU"
        self.say(f"qwen3-vl-{size} has {weights:,} weights. It runs on {name}, in {self._half}.")
        self._flout = Flout(self._folder, device, scratch)
        self._processor = hf.AutoProcessor.from_pretrained(self._folder)
        # Each run has images of its own, so none finds another's work. The first is to warm up.
        counts = [self._size.checked, *[self._size.timed] * (1 + REPEATS)]
        self._sample = questions.sample(sum(counts), scratch / "images")
        waiting = iter(questions.talks(self._sample))
        self._checked, *self._timed = (
            [*chain(*(next(waiting) for _ in range(count)))] for count in counts
        )

    @property
    def elapsed(self) -> float:
        return time.time() - self._started

    def say(self, text: object) -> None:
        print(f"[{self.elapsed:3.0f} s] {text}", flush=True)

    def verdicts(self, vllm_python: str | None) -> Iterator[Verdict]:
        self._clear("Drawing the weights")
        exact = questions.held(Loop(self._folder, "float32", self._device), self._checked)
        self._clear("The plain loop in float32")
        yield verdicts.in_float32(exact, self._flout.loaded("float32")([*exact]))
        self._clear("flout in float32")
        plain = self._plain_run(exact)
        self._clear("The plain loop")
        ours, runs = self._flout_runs(exact)
        self._clear("flout")
        yield verdicts.in_16_bits(exact, plain.replies, ours)
        yield verdicts.of_speed(self._share_of_floor(runs[1:], plain))
        yield verdicts.of_training(self._flout.trained(self._half, self._sample))
        self._clear("Training")
        if vllm_python:
            self._beside_vllm(vllm_python, runs)
        else:
            self.say("vLLM is left out. It takes a GPU, and --vllm-python if it is not installed.")
        word = verdicts.PASS if self.elapsed <= SECONDS else verdicts.SHORT
        yield Verdict(word, f"all this took {self.elapsed:.0f} s. The aim is {SECONDS}.")

    def _clear(self, what: str) -> None:
        if peak := devices.cleared():
            self.say(f"{what} took at most {peak:.1f} GB of the GPU.")

    def _plain_run(self, exact: Replies) -> Run:
        """All get the requests of `exact`, whose second turns hold float32's first replies."""
        loop = Loop(self._folder, self._half, self._device)
        loop([*exact][:: len(exact) // 8])  # To warm up.
        run = Run(*devices.timed(partial(loop, [*exact])))
        self.say(f"The plain loop: {len(exact)} replies, {run.rate:.1f} a second.")
        return run

    def _flout_runs(self, exact: Replies) -> tuple[Replies, list[Run]]:
        answer, runs = self._flout.loaded(self._half), []

        def run(talks: list[Talk]) -> Run:
            return Run(*devices.timed(partial(questions.held, answer, talks)))

        checked, warming = dict(answer([*exact])), run(self._timed[0])
        for talks in self._timed[1:]:
            runs.append(latest := run(talks))
            self.say(f"flout: {len(latest.replies)} replies, {latest.rate:.1f} a second.")
            if sum(one.seconds for one in runs) > SECONDS_FOR_REPEATS:
                break
        return checked, [warming, *runs]

    def _share_of_floor(self, runs: Sequence[Run], plain: Run) -> float:
        config = hf.AutoConfig.from_pretrained(self._folder)
        rate = devices.matrix_rate(self._device, self._half, self._size.side)
        needed = [floor.operations(config, self._processor, one.replies).total() for one in runs]
        floors = [Run(one.replies, work / rate) for one, work in zip(runs, needed, strict=True)]
        most, ours = median(one.rate for one in floors), median(one.rate for one in runs)
        self.say(
            f"The floor: {median(needed) / self._size.timed / 1e9:,.1f} GFLOP an image, at "
            f"{rate / 1e9:,.0f} GFLOP/s, is {most:.1f} replies a second."
        )
        self.say(
            f"flout has {ours / plain.rate:.1f} times the rate of the plain loop, which has "
            f"{plain.rate / most:.3f} of the floor's."
        )
        return ours / most

    def _beside_vllm(self, python: str, runs: Sequence[Run]) -> None:
        asked, left = [one.replies for one in runs], SECONDS - 15 - self.elapsed
        try:
            found = vllm_process.results(
                python, self._folder, self._half, self._processor, asked, left
            )
        except vllm_process.NoResult as error:
            self.say(f"vLLM gave no result, since {error}")
            return
        for run, theirs in zip(runs[1:], found, strict=False):
            texts = zip(run.replies.values(), theirs["texts"], strict=True)
            self.say(
                f"vLLM, not compiled: {len(run.replies) / theirs['seconds']:.1f} replies a second, "
                f"and flout has {theirs['seconds'] / run.seconds:.2f} times that. "
                f"{sum(ours.text == text for ours, text in texts)} of {len(run.replies)} texts "
                "are flout's."
            )


def chosen_size(wanted: str | None, free_gb: float | None) -> str:
    """The largest that fits, unless one is wanted. `free_gb` is the GPU's, if there is one."""
    if free_gb is None:
        if wanted not in (None, "tiny"):
            sys.exit(f"--size {wanted} needs a GPU, and PyTorch {torch.__version__} finds none.")
        return "tiny"
    fitting = [name for name, size in SIZES.items() if size.device_gb <= free_gb]
    if wanted and wanted not in fitting:
        sys.exit(
            f"--size {wanted} needs {SIZES[wanted].device_gb} GB for float32, and the GPU has "
            f"{free_gb:.0f} GB free. Try --size {fitting[0]}."
        )
    return wanted or fitting[0]


def main(arguments: Sequence[str], started: float) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=SIZES, help="the largest that fits; without a GPU, tiny")
    parser.add_argument("--vllm-python", help="one that has vLLM, if this one does not")
    options = parser.parse_args(arguments)
    if options.vllm_python and not shutil.which(options.vllm_python):
        parser.error(f"--vllm-python: {options.vllm_python} is no program")
    has_gpu = torch.cuda.is_available()
    size = chosen_size(options.size, torch.cuda.mem_get_info()[0] / 1e9 if has_gpu else None)
    if shutil.disk_usage(gettempdir()).free < (needed := SIZES[size].disk_gb) * 1e9:
        sys.exit(f"{gettempdir()} has less than {needed} GB free. Set TMPDIR to another folder.")
    vllm_python = options.vllm_python or (sys.executable if has_gpu and find_spec("vllm") else None)
    hf.logging.disable_progress_bar()
    # As flout sets it. Else the plain loop's float32 would have convolutions of 10 bits.
    torch.backends.cudnn.allow_tf32 = False
    with TemporaryDirectory(prefix="flout-gpu-") as scratch:
        device = torch.device("cuda:0" if has_gpu else "cpu")
        benchmark, words = Benchmark(size, device, Path(scratch), started), set()
        for verdict in benchmark.verdicts(vllm_python):
            benchmark.say(verdict)
            words.add(verdict.word)
    return int(verdicts.FAIL in words)


if __name__ == "__main__":
    huggingface_hub.constants.HF_HUB_OFFLINE = True  # bitsandbytes would look there for a kernel.
    logging.basicConfig(format="        %(message)s", stream=sys.stdout)
    logging.getLogger("flout.models.backends.local").setLevel(logging.INFO)  # It names its path.
    sys.exit(main(sys.argv[1:], psutil.Process().create_time()))
