"""Requests a second through each SDK and the reply store, as a share of the ideal rate.

The fake server runs in another process on loopback, and takes a fixed time over each request.
"""

import argparse
import multiprocessing
import os
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tabulate import tabulate

from flout import images
from flout.config.models import model_config
from flout.models.ask import ask
from flout.models.model import Model
from flout.models.types import Pin, Request
from support.fake_server import KEYS, FakeServer

LATENCY, CONCURRENCY, WORDINGS = 0.2, 32, 7
MODELS = {
    "openai": "gpt-6-luna",
    "anthropic": "claude-haiku-5-5",
    "gemini": "gemini-3.8-flash",
    "openai-compatible": "model",
}


def measure(entry: dict, hashes: dict[str, str], count: int) -> tuple[float, float]:
    """The rate, and this process's peak memory in MB."""
    shown = [images.ImageRef(*item) for item in hashes.items()]
    requests = [
        Request(f"Is this question number {n}?", shown[n // WORDINGS % len(shown)], None)
        for n in range(count)
    ]
    with tempfile.TemporaryDirectory() as store:
        model = Model(entry["backend"], model_config(entry), Pin(), Path(store))
        ask(model, [Request("Warm up.", shown[0], None)])
        started = time.perf_counter()
        ask(model, requests)
        rate = count / (time.perf_counter() - started)
    return rate, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photographs", type=Path, help="a folder of JPEG files")
    parser.add_argument("--requests", type=int, default=3000)
    options = parser.parse_args()
    hashes = images.check(map(str, options.photographs.glob("*.jpg")))
    os.environ.update(KEYS)
    rows, ideal = [], CONCURRENCY / LATENCY
    with FakeServer() as server:
        server.latency = LATENCY
        for backend, model in MODELS.items():
            entry = server.entry(backend, model, concurrency=CONCURRENCY)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as client:
                rate, memory = client.submit(measure, entry, hashes, options.requests).result()
            rows.append([backend, f"{rate:.0f}", f"{rate / ideal:.0%}", f"{memory:.0f}"])
    size = sum(Path(path).stat().st_size for path in hashes) / len(hashes) / 1000
    print(
        f"{len(hashes)} photographs of {size:.0f} kB on average; the ideal is {ideal:.0f} a second"
    )
    print(tabulate(rows, ["backend", "requests /s", "of ideal", "peak MB"]))


if __name__ == "__main__":
    main()
