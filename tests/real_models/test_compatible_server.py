"""The workflow against a server that is not ours: `transformers serve`, with real weights."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from flout.models import hub
from support.project import Project

pytestmark = pytest.mark.real_models

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"


@pytest.fixture
def served(tmp_path):
    """The model's folder, and the server's address."""
    folder, source = tmp_path / "smolvlm", Path(hub.fetch(MODEL, None).folder)
    folder.mkdir()
    for file in source.iterdir():
        if file.name == "preprocessor_config.json":  # One tile an image, for speed.
            tiled = '"do_image_splitting": true'
            (folder / file.name).write_text(file.read_text().replace(tiled, tiled[:-4] + "false"))
        else:
            (folder / file.name).symlink_to(file)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", folder]
    command += ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    with (tmp_path / "server.log").open("w") as log:
        server = subprocess.Popen(
            command, stdout=log, stderr=log, env=os.environ | {"HF_HUB_OFFLINE": "1"}
        )
    try:
        for _ in range(600):
            assert server.poll() is None, (tmp_path / "server.log").read_text()
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.5)
        yield str(folder), f"http://127.0.0.1:{port}/v1"
    finally:
        server.kill()
        server.wait()


@pytest.mark.long
def test_a_study_runs_on_transformers_serve(served, tmp_path):
    entry = {"backend": "openai-compatible", "id": served[0], "base_url": served[1]}
    entry |= {"concurrency": 2, "rewrite": "probe", "options": {"temperature": 0}}
    project = Project(tmp_path / "study")
    project.configure(
        sample={"size": 4},
        models={"served": entry | {"answer": {"max_tokens": 12}}},
        generators=["served"],
        evaluate=["served"],
        modifiers=["visual"],
        rewriting={"max_tokens": 12},
        judge={"kind": "vqa"},
        controls=[],
        verification={"by": "none"},
    )
    project.run()
    metrics = project.read("metrics/served.parquet")
    assert set(metrics["status"]) == {"ok"}
    assert metrics["input_tokens"].gt(64).all()  # The image arrived.
    assert metrics.loc[metrics["arm"] == "original", "correct"].sum() >= 2
    assert project.read("table3.csv")["n"].sum() >= 3
