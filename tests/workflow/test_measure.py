"""`flout measure`, `flout gate` and the report, on planted models."""

import os
import re
import subprocess
import sys

import pytest
import yaml
from axe_playwright_python.sync_playwright import Axe
from click.testing import CliRunner
from playwright.sync_api import expect

from flout.cli import main
from flout.config.loading import load
from support import ROOT
from support.fake_server import KEYS, FakeServer
from support.raters import browser
from support.scenes import write_gqa

pytestmark = pytest.mark.xdist_group("measure")

MODELS = """
def steady(prompt, image):
    return "no" if "running" in prompt else "yes"


def fragile(prompt, image):
    is_modified = "the dog" not in prompt or "near" in prompt
    is_thrown = is_modified and image.getpixel((0, 0))[0] % 3 == 0
    return ("yes" if "running" in prompt else "no") if is_thrown else steady(prompt, image)


def broken(prompt, image):
    raise RuntimeError("no weights")
"""
STEADY, FRAGILE = "my.py:steady", "my.py:fragile"


def flout(folder, *arguments, **environment):
    command = [sys.executable, "-c", "from flout.cli import main; main()", *arguments]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, cwd=folder, env=os.environ | environment, text=True, **streams)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("measure")
    questions = [("Is the dog sleeping?", "yes"), ("Is the dog running?", "no"), ("Is it?", "yes")]
    write_gqa(made / "gqa", images=100, questions=questions)
    (made / "my.py").write_text(MODELS)
    return made


@pytest.fixture(scope="module")
def printed(folder):
    done = flout(folder, "measure", f"python:{STEADY}", f"python:{FRAGILE}", "--data", "gqa")
    assert done.returncode == 0, done.stdout
    return done.stdout


def test_one_line_gives_a_finding_for_each_model_and_a_study_to_grow(folder, printed):
    assert len(printed.splitlines()) <= 60
    assert f"{STEADY}: no effect." in printed
    assert f"{FRAGILE}: drop." in printed
    assert "It may simply skip detail" in printed
    assert printed.endswith(f"The report is {folder}/flout-study/results/report.html\n")
    assert "localrule" in (folder / "flout-study/logs/run.log").read_text()
    assert "Nothing to be done" in flout(folder / "flout-study", "run", "-n").stdout


def test_the_same_line_again_gives_the_same_findings(folder, printed):
    again = flout(folder, "measure", f"python:{STEADY}", f"python:{FRAGILE}", "--data", "gqa")
    assert re.findall("(.+): done", again.stdout) == ["Checking for new weights"]
    assert f"Checked {STEADY} in 50 calls: no sign of new weights." in again.stdout
    assert again.stdout.endswith(printed[printed.index(f"{STEADY}: no effect.") :])


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("--max-drop 60", 0),
        ("--max-drop 5", 3),
        ("--max-drop 33", 4),
        (f"--max-drop 5 --model {STEADY}", 0),
        (f"--max-drop 5 --baseline {STEADY}", 3),
        (f"--max-drop 0 --baseline {FRAGILE}", 0),
        ("--max-drop 5 --baseline nobody", 1),
    ],
)
def test_the_gate(folder, printed, arguments, code):
    done = CliRunner().invoke(main, ["gate", *arguments.split(), "-d", str(folder / "flout-study")])
    assert done.exit_code == code, done.output
    assert ("A larger sample may decide it." in done.output) == (code == 4)


def test_a_cell_leads_to_as_many_flips_and_the_address_keeps_the_view(folder, printed):
    with browser() as chromium:
        page = chromium.new_page(viewport={"width": 390, "height": 800})
        page.goto((folder / "flout-study/results/report.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        links = page.locator("table.grid a").all()
        assert len(links) >= 2
        for link in links:
            link.focus()
            page.keyboard.press("Enter")
            flips = link.inner_text().split()[0]
            expect(page.locator("#gallery")).to_be_focused()
            expect(page.locator("#count")).to_have_text(re.compile(f"^{flips} of"))
            while page.is_visible("#more"):
                page.click("#more")
            assert page.locator("article").count() == int(flips)
        page.fill("[name=text]", "running")
        view = page.inner_text("#count"), page.input_value("[name=arm]")
        page.reload()
        assert (page.inner_text("#count"), page.input_value("[name=arm]")) == view
        assert page.input_value("[name=text]") == "running"

        page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            found = Axe().run(page).response["violations"]
            assert [one for one in found if one["impact"] in ("serious", "critical")] == []


def test_a_failure_shows_its_cause_and_the_next_step(folder):
    done = flout(
        folder, "measure", "python:my.py:broken", "--data", "gqa", "--size", "2", "-d", "broken"
    )
    assert done.returncode == 1
    assert re.search(r"Error: .*my.py, line \d+: RuntimeError: no weights", done.stdout)
    assert "run the same command again" in done.stdout
    assert len(done.stdout.splitlines()) < 15


def test_the_cost_is_shown_before_a_hosted_model_is_asked(folder):
    with FakeServer() as server:
        address = server.entry("openai")["base_url"]
        arguments = ["--data", "gqa", "--size", "2", "-d", "paid", "--base-url", address]
        done = flout(folder, "measure", "openai:gpt-4o", *arguments, "--budget", "0", **KEYS)
        assert not server.calls
    assert re.search(r"(?s)Still to ask: \d+ calls, for about \$0.0.*Error: .*budget", done.stdout)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["smolvlm-500"], "Did you mean 'smolvlm-500m'"),
        (["openai-compatible:mine"], "needs its server's address"),
        (["blip", "--data", "."], "val_sceneGraphs.json"),
    ],
)
def test_a_wrong_line_creates_nothing(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert message in CliRunner().invoke(main, ["measure", *arguments]).output
    assert not list(tmp_path.iterdir())


def test_a_local_model_is_asked_as_it_is_deployed_unless_the_line_says_otherwise(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys.modules["flout.cli.measure"], "_run", lambda *_, **__: None)
    (tmp_path / "questions.csv").touch()

    def settings(*line):
        done = CliRunner().invoke(main, ["measure", *line, "--data", "questions.csv"])
        assert done.exit_code == 0, done.output
        keys = yaml.safe_load((tmp_path / "flout-study/config.yaml").read_text())
        config = load(ROOT / "config.yaml", [keys], tmp_path / "flout-study")
        return {name: (one.dtype, one.tiling) for name, one in config.models.items()}

    first = settings("transformers:lab/one", "--no-tiling")
    assert first["lab/one"] == first["smolvlm-500m"] == ("float32", False)
    second = settings("transformers:lab/two", "smolvlm-256m")
    assert second["lab/two"] == second["smolvlm-256m"] == ("float32", True)
    assert second["lab/one"] == ("float32", False)
    assert settings("lab/one", "--tiling")["lab/one"] == ("float32", True)
