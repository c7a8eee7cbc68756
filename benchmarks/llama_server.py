"""llama.cpp's server on loopback, with a SmolVLM's own weights, asked through flout's backend."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import requests

from contenders.worker import Setup
from flout.config.models import model_config
from flout.models.backends import hosted
from flout.models.types import Backend, Pin
from flout.workspace import Workspace

CONCURRENCY = 4
TYPES = {"float32": "f32", "bfloat16": "bf16", "float16": "f16"}


class Server(NamedTuple):
    address: str
    process: int
    backend: Backend


@contextmanager
def running(setup: Setup, *options: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as scratch:
        text, image = _converted(setup, Path(scratch))
        command = [Path(setup.llama_cpp, "build/bin/llama-server"), "-m", text, "--mmproj", image]
        command += ["--host", "127.0.0.1", "--port", port, "--threads", setup.threads, *options]
        with subprocess.Popen(list(map(str, command)), stdout=sys.stderr) as process:
            try:
                _wait_for(address := f"http://127.0.0.1:{port}", process)
                entry = {"backend": "openai-compatible", "id": "model", "base_url": f"{address}/v1"}
                entry |= {"concurrency": CONCURRENCY, "logprobs": False, "timeout": 3600}
                config = model_config(entry | {"options": {"temperature": 0}})
                yield Server(
                    address, process.pid, hosted.load(config, Pin(), Workspace(Path(scratch)))
                )
            finally:
                process.terminate()


def _converted(setup: Setup, scratch: Path) -> tuple[Path, Path]:
    """llama.cpp has no switch for tiling. It follows the longest edge that its file names."""
    (folder := scratch / "model").mkdir()
    for file in Path(setup.folder).iterdir():
        (folder / file.name).symlink_to(file)
    if not setup.tiling:
        settings: dict[str, Any] = json.loads(
            (path := folder / "preprocessor_config.json").read_bytes()
        )
        path.unlink()
        path.write_text(json.dumps(settings | {"size": settings["max_image_size"]}))
    home = Path(setup.llama_cpp)
    command = [sys.executable, home / "source/convert_hf_to_gguf.py", folder]
    command += ["--outtype", TYPES[setup.dtype], "--outfile"]
    files = scratch / "text.gguf", scratch / "image.gguf"
    environment = os.environ | {"PYTHONPATH": str(home / "packages")}
    for arguments in ([files[0]], [files[1], "--mmproj"]):
        subprocess.run([*command, *arguments], check=True, stdout=sys.stderr, env=environment)
    return files


def _wait_for(address: str, process: subprocess.Popen) -> None:
    while process.poll() is None:
        with suppress(requests.ConnectionError):
            if requests.get(f"{address}/health", timeout=60).ok:
                return
        time.sleep(0.2)
    sys.exit("llama.cpp's server did not start.")
