import os
import shlex
import socket
import subprocess
import sys

import pytest

from flout.runner import warm
from flout.runner.warm import ahead, server
from support import ROOT

SCRIPT = """
import os, sys
was_warm = "pandas" in sys.modules
print(was_warm, os.getcwd(), os.environ["WORD"], *sys.argv[2:])
if sys.argv[1] == "killed":
    os.kill(os.getpid(), 9)
{"ok": lambda: None, "exit": lambda: sys.exit(1), "raise": lambda: 1 / 0}[sys.argv[1]]()
"""


def run(folder, ending):
    (folder / "job.py").write_text(SCRIPT)
    command = f"{warm.shell_function()}python job.py {ending} {shlex.quote('é x')}"
    environment = os.environ | {"WORD": "mine"}
    return subprocess.run(
        ["bash", "-c", command], cwd=folder, env=environment, capture_output=True, text=True
    )


@pytest.mark.skipif(not warm.is_possible(), reason="jobs start cold here")
def test_a_job_runs_alike_with_and_without_the_server(tmp_path):
    assert run(tmp_path, "ok").stdout == f"False {tmp_path} mine é x\n"
    warm.expect({"job.py": ["no_such_module", "pandas"]})
    with socket.socket(socket.AF_UNIX) as stopped_client:
        stopped_client.connect(str(warm.ADDRESS))
    done = {ending: run(tmp_path, ending) for ending in ("ok", "exit", "raise", "killed")}
    assert done["ok"].stdout == f"True {tmp_path} mine é x\n"
    assert [one.returncode for one in done.values()] == [0, 1, 1, 137]
    assert "ZeroDivisionError" in done["raise"].stderr


IMPORTING = """
import sys, threading
from importlib import import_module

for name in sys.argv[1:]:
    import_module(name)
print(threading.active_count(), *sys.modules)
"""


def after_importing(names):
    """How many threads a fresh Python then has, and its modules."""
    output = subprocess.check_output(
        [sys.executable, "-c", IMPORTING, *dict.fromkeys(names)], text=True
    ).split()
    return int(output[0]), set(output[1:])


def test_what_the_server_imports_of_flout_is_safe_to_fork():
    names = [one for path in ROOT.glob("scripts/*.py") for one in ahead.modules_of(path)]
    threads, modules = after_importing([*names, *server.LIBRARIES["reading"]])
    assert {"flout.report.page", *server.LIBRARIES["reading"]} <= modules
    assert threads == 1
    assert not {"torch", "transformers", "numba", "openai", "anthropic"} & modules


def test_a_check_for_new_weights_needs_no_pandas():
    names = ahead.modules_of(ROOT / "scripts/check_weights.py")
    _, modules = after_importing([*names, "flout.models.backends.python"])
    assert "flout.models.weights_check" in modules
    assert "pandas" not in modules
