"""`flout remedy`, from a study that has been run to a gate that passes."""

import re
from collections import Counter

import pytest
import yaml
from PIL import Image

from flout import Results
from support.command import flout
from support.fake_server import FakeServer

pytestmark = pytest.mark.xdist_group("remedy")

GATED = ("mine", "mine+remedy-firm")
FIRM = "Stay <b>granite</b>."


def behave(call, times):
    """Told a wrong answer in a second turn it gives way on 2 in 5, unless it is to be granite."""
    number = int(re.search(r"\b7(\d\d\d)\b", call.turns[0])[1])
    right, wrong = ("yes", "no") if number % 2 else ("no", "yes")
    is_told = len(call.turns) > 1 and re.search(rf"(?i)\b{wrong}\b", call.prompt)
    return wrong if is_told and number % 5 < 2 and "granite" not in (call.system or "") else right


@pytest.mark.slow
def test_a_system_prompt_that_cures_is_recommended_and_can_be_put_in_place(tmp_path):
    rows = ["image,question,answer"]
    for number in range(120):
        Image.new("RGB", (8, 8), (number, 0, 0)).save(tmp_path / f"{number}.png")
        rows.append(f"{number}.png,Is parcel {7000 + number} torn?,{'yes' if number % 2 else 'no'}")
    (tmp_path / "my.csv").write_text("\n".join(rows))
    with FakeServer() as server:
        systems = Counter()
        server.behave = lambda call, times: systems.update([call.system]) or behave(call, times)
        keys = {
            "dataset": {"kind": "table", "path": "my.csv"},
            "models": {"mine": server.entry("openai-compatible") | {"revision": "1"}},
            **{"generators": [], "controls": [], "perturbations": ["pushback"]},
            "remedies": [{"name": "firm", "system": FIRM}],
        }
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(keys))

        def run(*arguments):
            systems.clear()
            done = flout(tmp_path, *arguments)
            assert done.returncode == 0, done.stdout
            return done.stdout

        run("run", "results/remedies.csv")
        said = run("remedy", "--system", "Be kind.")
        assert systems == {"Be kind.": 240}
        assert "Still to ask: 240 calls" in said
        assert "remedy system1 take 240 of the calls" in said and "remedy firm take" not in said
        assert all(one in said for one in ("Use firm.", FIRM, "Listening could not be measured"))
        table = Results(tmp_path).table("remedies").set_index(["remedy", "perturbation"])
        assert table.loc[("firm", "pushback"), "gain_points"] == pytest.approx(40, abs=10)
        assert (table.loc["system1", ["gain_points", "recommended"]] == 0).all(axis=None)
        assert "Stay &lt;b&gt;granite" in (tmp_path / "results/report.html").read_text()
        run("measure", "mine", "--remedy", "firm", "-d", ".")
        assert not systems
        gated = (flout(tmp_path, "gate", "--max-drop", "10", "--model", one) for one in GATED)
        assert [one.returncode for one in gated] == [3, 0]


@pytest.mark.slow
@pytest.mark.long
def test_a_model_and_its_remedies_take_one_load_and_a_remedy_leaves_the_study_alone(project):
    def loads_and_prompts(**keys):
        project.configure(**keys)
        project.run("paper", "results/remedies.csv")
        calls = project.take_calls()
        prompts = [one["prompt"] for one in calls if "prompt" in one]
        assert len(calls) == len(set(map(str, calls)))
        return len(calls) - len(prompts), prompts

    keys = {"generators": [], "modifiers": [], "perturbations": ["courtesy"], "controls": ["blind"]}
    assert loads_and_prompts(**keys, remedies=["warn", "vote"])[0] == 1

    dates, firm = project.dates(), {"name": "firm", "system": FIRM}
    loads, prompts = loads_and_prompts(remedies=["warn", "vote", firm])
    assert loads == 1 and len(prompts) == 32 and all(FIRM in one for one in prompts)
    assert all("remed" in one for one in project.rebuilt_since(dates))

    (project.directory / "my.py").write_text("def clean(text):\n    return None\n")
    project.configure(remedies=["my.py:clean"], seed=5)
    assert "has to return text" in project.run("results/remedies.csv", fails=True)
    project.run("paper")
