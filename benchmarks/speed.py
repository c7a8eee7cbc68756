"""flout and other ways to ask a model, taking turns on the same questions.

All have the same weights, dtype, tiling, threads, prompts and token limit. Each repeat has
photographs of its own. A ratio is taken within a repeat.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd
from tabulate import tabulate

import workload
from contenders.worker import Asked, Setup

MODULES = {
    "flout": "ours",
    "int8": "ours_int8",
    "loop": "loop",
    "batch": "batch",
    "lmms-eval": "lmms",
    "llama.cpp": "llama",
    "vllm": "vllm_engine",
}
AGAINST = {
    "cpu": ["int8", "loop", "batch", "lmms-eval", "llama.cpp"],
    "cuda": ["batch", "lmms-eval", "vllm"],
}


class Contender:
    def __init__(self, name: str, python: str, setup: Setup, stack: ExitStack) -> None:
        self.name, self._log = name, stack.enter_context(tempfile.TemporaryFile("w+"))  # noqa: SIM115
        command = [python, "-m", f"contenders.{MODULES[name]}", json.dumps(setup)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._log}
        self._process = stack.enter_context(
            subprocess.Popen(command, cwd=Path(__file__).parent, text=True, **pipes)
        )

    def turn(self, talks: Asked, extra: bool = False) -> dict[str, Any]:
        """First turns, then second turns after its own replies. No request is asked twice."""
        said = [one[:2] for one in talks]
        texts: dict[tuple[str, ...], str] = {}
        rounds, seconds = max(map(len, talks)) - 1, 0.0
        for number in range(1, rounds + 1):
            asked = [one for one in dict.fromkeys(said) if one not in texts]
            is_last = number == rounds
            everything = [*texts, *asked] if extra and is_last else []
            result = self._round({"asked": asked, "extra": everything, "is_last": is_last})
            texts |= zip(asked, result["texts"], strict=True)
            seconds += result["seconds"]
            said = [
                (*one, texts[one], talk[number + 1]) if talk[number + 1 :] else one
                for one, talk in zip(said, talks, strict=True)
            ]
        return result | {"seconds": seconds, "texts": list(texts.values())}

    def _round(self, order: dict[str, Any]) -> dict[str, Any]:
        print(json.dumps(order), file=self._process.stdin, flush=True)
        if not (line := self._process.stdout.readline()):
            self._log.seek(0)
            sys.exit(f"{self.name} failed:\n{self._log.read()}")
        return json.loads(line)


def turns(options: Any, tiling: bool) -> Iterator[pd.DataFrame]:
    """A table of them for each number of wordings."""
    questions = workload.questions(options.vqa)
    on_gpu = min(48, len(questions) // options.repeats)
    images = options.images or (on_gpu if options.device == "cuda" else 2 if tiling else 4)
    # Wrong answers are taken from the other questions, so the profile gets more than are asked.
    profile = workload.in_the_profile(
        questions[: max(200, images * options.repeats)], options.model
    )
    setup = workload.setup(options.model, options.dtype, tiling, options.threads)
    setup = setup._replace(device=options.device, llama_cpp=options.llama_cpp or "")
    setup = setup._replace(max_tokens=options.max_tokens or setup.max_tokens)
    pythons = {"lmms-eval": options.lmms_python, "vllm": options.vllm_python}
    with ExitStack() as stack:
        contenders = []
        for name in ["flout", *options.against]:
            contenders.append(Contender(name, pythons.get(name, sys.executable), setup, stack))
            contenders[-1].turn(workload.asked(questions[-1:], options.model, 1))  # To warm up.
        for count in options.wordings:
            rows = []
            for repeat in range(options.repeats):
                chosen = slice(repeat * images, (repeat + 1) * images)
                asked = [*chain(*profile[chosen])]
                if count != "profile":
                    asked = workload.asked(questions[chosen], options.model, int(count))
                for one in contenders[:: -1 if repeat % 2 else 1]:
                    result = one.turn(asked, extra=repeat == 0)
                    print(f"{one.name} x{count}: {result['seconds']:.1f} s", file=sys.stderr)
                    rows.append({"contender": one.name, "wordings": count, **result})
            yield pd.DataFrame(rows)


def summary(table: pd.DataFrame) -> Iterator[dict[str, Any]]:
    by_name = {name: rows.reset_index() for name, rows in table.groupby("contender", sort=False)}
    ours = by_name["flout"]
    for name, rows in by_name.items():
        texts = rows["texts"].explode()
        yield {
            "contender": name,
            "questions /s": f"{len(texts) / rows['seconds'].sum():.3f}",
            **{
                f"{one}'s ratio": _spread(rows["seconds"] / by_name[one]["seconds"])
                for one in ("flout", "int8")
                if one in by_name
            },
            "as flout": f"{(texts == ours['texts'].explode()).sum()} of {len(texts)}",
            "peak MB": f"{rows['peak_mb'].max():.0f}",
            **({"on the GPU": f"{rows['gpu_mb'].max():.0f}"} if "gpu_mb" in rows else {}),
        }
    if "rate" not in (first := ours.iloc[0]):
        return
    seconds = first["operations"] / first["rate"]
    yield {
        "contender": f"limit: {first['operations'] / 1e9:.0f} GFLOP at {first['rate'] / 1e9:.0f}/s",
        "questions /s": f"{len(first['texts']) / seconds:.3f}",
        "flout's ratio": f"{seconds / first['seconds']:.2f}",
    }


def _spread(ratios: pd.Series) -> str:
    return f"{ratios.median():.2f} ({ratios.min():.2f} to {ratios.max():.2f})"


def main() -> None:
    parser = workload.parser(__doc__)
    parser.add_argument("--against", nargs="+", choices=[*MODULES][1:])
    parser.add_argument("--device", choices=AGAINST, default="cpu")
    parser.add_argument("--lmms-python", type=os.path.abspath, help="one that has lmms-eval")
    parser.add_argument("--vllm-python", type=os.path.abspath, help="one that has vLLM")
    parser.add_argument("--llama-cpp", type=os.path.abspath, help="where it was built")
    counts = ["profile", *map(str, range(1, 12))]
    parser.add_argument("--wordings", nargs="+", choices=counts, default=["profile"])
    parser.add_argument("--tiling", nargs="+", choices=["off", "on"], default=["on"])
    parser.add_argument("--images", type=int, help="in each repeat: 4, with tiling 2, on a GPU 48")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--max-tokens", type=int, help="of a reply; the model's, unless given")
    parser.add_argument("--threads", type=int, help="all cores, unless given")
    parser.add_argument("--dtype", help="float32, or on a GPU bfloat16")
    options = parser.parse_args()
    options.against = options.against or AGAINST[options.device]
    options.dtype = options.dtype or ("bfloat16" if options.device == "cuda" else "float32")
    needs = {"lmms-eval": "lmms_python", "vllm": "vllm_python", "llama.cpp": "llama_cpp"}
    for name, option in needs.items():
        if name in options.against and not getattr(options, option):
            parser.error(f"{name} needs --{option.replace('_', '-')}; `make bench` sets it up")
    for tiling in options.tiling:
        for rows in turns(options, tiling == "on"):
            count = rows["wordings"][0]
            print(f"\n{options.model}, {options.dtype}, tiling {tiling}, wordings: {count}")
            print(tabulate(list(summary(rows)), "keys", disable_numparse=True), flush=True)


if __name__ == "__main__":
    main()
