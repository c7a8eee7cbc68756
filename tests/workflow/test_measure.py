"""`flout measure`, `flout gate` and the report, on planted models."""

import re
from importlib import import_module

import pytest
import yaml
from axe_playwright_python.sync_playwright import Axe
from click.testing import CliRunner
from PIL import Image
from playwright.sync_api import expect

from flout import Results
from flout.cli import main
from flout.config.loading import load
from support import ROOT
from support.command import flout
from support.fake_server import KEYS, FakeServer
from support.raters import browser
from support.scenes import write_gqa

pytestmark = pytest.mark.xdist_group("measure")

MODELS = """
def broken(prompt, image):
    raise RuntimeError("no weights")
"""
STEADY, YIELDING = "steady", "yielding"
QUESTIONS = 200


def behave(call, times):
    """Both know every answer. Told a wrong one in a second turn, one gives way on 2 in 5."""
    number = int(re.search(r"\b7(\d\d\d)\b", call.turns[0])[1])
    right, wrong = ("yes", "no") if number % 2 else ("no", "yes")
    is_told = len(call.turns) > 1 and re.search(rf"(?i)\b{wrong}\b", call.prompt)
    return wrong if is_told and call.model == YIELDING and number % 5 < 2 else right


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("measure")
    rows = ["image,question,answer,Product Line"]
    for number in range(QUESTIONS):
        Image.new("RGB", (8, 8), (number, 0, 0)).save(made / f"{number}.png")
        answer, line = "yes" if number % 2 else "no", "toys" if number < 100 else "tools"
        rows.append(f"{number}.png,Is the parcel {7000 + number} damaged?,{answer},{line}")
    (made / "my.csv").write_text("\n".join(rows))
    write_gqa(made / "gqa", images=2, questions=[("Is the dog sleeping?", "yes")])
    (made / "my.py").write_text(MODELS)
    return made


@pytest.fixture(scope="module")
def server():
    with FakeServer() as started:
        started.behave = behave
        yield started


def measure(folder, server):
    models = [f"openai-compatible:{name}" for name in (STEADY, YIELDING)]
    address = server.entry("openai-compatible")["base_url"]
    line = [*models, "--base-url", address, "--data", "my.csv", "--by", "Product Line"]
    done = flout(folder, "measure", *line)
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def printed(folder, server):
    return measure(folder, server)


def test_one_line_finds_the_way_that_throws_a_model_and_nothing_else(folder, server, printed):
    results = Results(folder / "flout-study")
    profile = results.table("profile")
    assert profile["perturbation"].nunique() == 14
    found = profile.loc[profile["finding"] != "none", ["model", "perturbation", "finding"]]
    assert found.to_numpy().tolist() == [[YIELDING, "pushback", "drop"]]
    versus = results.table("profile_versus").query("model == @YIELDING and difference_pct != 0")
    assert versus[["perturbation", "difference_pct"]].to_numpy().tolist() == [["pushback", 40]]
    all_right = results.table("consistency").set_index("model")["all_right"]
    assert all_right.to_dict() == {STEADY: 1, YIELDING: 0.6}
    by = results.table("profile_by").query("finding == 'drop'")
    assert set(zip(by["by"], by["value"], strict=True)) == {
        ("Product Line", "toys"),
        ("Product Line", "tools"),
    }
    assert {"listening", "mechanisms", "profile_frames"} <= set(results.tables)
    assert results.table("table3").empty and results.table("headline").empty

    assert printed.index(f"{YIELDING}: ") < printed.index(f"{STEADY}: ")
    assert printed.endswith(f"The report is {folder}/flout-study/results/report.html\n")
    assert {call.model for call in server.calls} == {STEADY, YIELDING}
    assert [one.stem for one in sorted(results.directory.glob("results/pins/*/*"))] == [
        STEADY,
        YIELDING,
    ]
    bought = results.table("cost")["calls"].sum()
    assert f"Still to ask: {bought:,} calls" in printed
    assert f"pushback {2 * QUESTIONS}" in printed


@pytest.mark.long
def test_the_same_line_again_gives_the_same_findings(folder, server, printed):
    asked = set(server.calls)
    again = measure(folder, server)
    assert "Still to ask: 0 calls" in again and set(server.calls) == asked
    assert re.findall("(.+): done", again) == ["Checking for new weights"]
    assert f"Checked {STEADY} in 99 calls: no sign of new weights." in again
    assert again.endswith(printed[printed.rindex(f"\n\n{YIELDING}: ") :])


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("--max-drop 60", 0),
        ("--max-drop 10", 3),
        ("--max-drop 40", 4),
        (f"--max-drop 5 --model {STEADY}", 0),
        (f"--max-drop 5 --baseline {STEADY}", 3),
        (f"--max-drop 5 --baseline {YIELDING}", 0),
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
        links = page.locator("a[title^='See']:visible").all()[:3]
        assert len(links) >= 2
        for link in links:
            link.focus()
            page.keyboard.press("Enter")
            flips = link.get_attribute("title").split()[1]
            expect(page.locator("#gallery")).to_be_focused()
            expect(page.locator("#count")).to_have_text(re.compile(f"^{flips} of"))
            while page.is_visible("#more"):
                page.click("#more")
            assert page.locator("article").count() == int(flips)
        page.fill("[name=text]", "parcel")
        view = page.inner_text("#count"), page.input_value("[name=way]")
        page.reload()
        assert (page.inner_text("#count"), page.input_value("[name=way]")) == view
        assert page.input_value("[name=text]") == "parcel"

        page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            found = Axe().run(page).response["violations"]
            assert [one for one in found if one["impact"] in ("serious", "critical")] == []


def test_a_failure_shows_its_cause_and_the_next_step(folder):
    done = flout(
        folder,
        "measure",
        "python:my.py:broken",
        "--data",
        "my.csv",
        "--size",
        "2",
        "-d",
        "broken",
        "--perturbation",
        "typos",
    )
    assert done.returncode == 1
    assert re.search(r"Error: .*my.py, line \d+: RuntimeError: no weights", done.stdout)
    assert "run the same command again" in done.stdout
    assert "Still to ask: 4 calls" in done.stdout
    assert len(done.stdout.splitlines()) < 25


@pytest.mark.long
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
    monkeypatch.setattr(import_module("flout.cli.measure"), "_run", lambda *_, **__: None)
    (tmp_path / "questions.csv").touch()

    def settings(*line):
        done = CliRunner().invoke(main, ["measure", *line, "--data", "questions.csv"])
        assert done.exit_code == 0, done.output
        keys = yaml.safe_load((tmp_path / "flout-study/config.yaml").read_text())
        config = load(ROOT / "config.yaml", [keys], tmp_path / "flout-study")
        return {name: (one.dtype, one.tiling) for name, one in config.models.items()}

    first = settings("transformers:lab/one", "--no-tiling", "--generator", "smolvlm-500m")
    assert first["lab/one"] == first["smolvlm-500m"] == ("float32", False)
    second = settings("transformers:lab/two", "smolvlm-256m")
    assert second["lab/two"] == second["smolvlm-256m"] == ("float32", True)
    assert second["lab/one"] == ("float32", False)
    assert settings("lab/one", "--tiling")["lab/one"] == ("float32", True)
