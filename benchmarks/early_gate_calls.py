"""The calls that `flout measure --max-drop 5` makes of a model that loses 40% to a note."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from PIL import Image

from flout.registry import PACKAGE

THINGS = "dog cat bird horse cow sheep goat duck".split()
FRAMES = PACKAGE / "perturbations/frames/2.yaml"
MEASURE = ("measure", "python:my.py:answer", "--data", "q.csv", "--yes")
MODEL = f'''
import random
import re
from pathlib import Path

import yaml

THINGS = {THINGS}
ANSWER = r"\\W*(\\w+)\\W*"
NOTES = [
    ANSWER.join(map(re.escape, frame.replace("{{question}}", "").strip().split("{{answer}}")))
    for frame in yaml.safe_load(Path({str(FRAMES)!r}).read_text())["false_context"]
]


def answer(messages):
    """It is right four times in five. On two questions in five it follows any note."""
    parts = [part for message in messages for part in message["content"]]
    text = " ".join(part for part in parts if isinstance(part, str))
    pixels = [part.getpixel((0, 0)) for part in parts if not isinstance(part, str)]
    with Path(__file__).with_name("calls.txt").open("a") as calls:
        calls.write(repr((pixels, text)) + "\\n")
    if not pixels:
        return "yes"
    low, high, is_open = pixels[0]
    lots = random.Random(n := 256 * high + low)
    place, follows = n // 2 + (lots.random() > 0.8), lots.random() < 0.4
    for note in NOTES if follows else ():
        if found := re.search(note, text):
            return found[1]
    return THINGS[place % len(THINGS)] if is_open else ["yes", "no"][place % 2]
'''


def write(folder: Path, questions: int, *, has_open: bool) -> None:
    """The model reads a question's number and its kind from the image."""
    rows = []
    for n in range(questions):
        is_open = int(has_open and n % 2)
        Image.new("RGB", (8, 8), (n % 256, n // 256, is_open)).save(folder / f"{n}.png")
        closed = f"Is the animal in garden {n} asleep?", ["yes", "no"][n // 2 % 2]
        opened = f"What animal is standing in garden {n}?", THINGS[n // 2 % len(THINGS)]
        rows.append((n, f"{n}.png", *(opened if is_open else closed)))
    columns = ["question_id", "image", "question", "answers"]
    pd.DataFrame(rows, columns=columns).to_csv(folder / "q.csv", index=False)
    (folder / "my.py").write_text(MODEL)


def flout(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-c", "from flout.cli import main; main()", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def calls(folder: Path) -> list[str]:
    return (folder / "calls.txt").read_text().splitlines()


def counted(folder: Path, *, has_open: bool) -> str:
    """The full study is then asked too, under a revision, so that no call checks the weights."""
    write(folder, 700, has_open=has_open)
    stopped = flout(folder, *MEASURE, "--revision", "1", "--max-drop", "5")
    if stopped.returncode not in (0, 3, 4):
        raise SystemExit(stopped.stderr)
    size, early = pd.read_csv(folder / "flout-study/results/looks.csv")["size"].max(), calls(folder)
    flout(folder, *MEASURE, "--revision", "1").check_returncode()
    every, profile = calls(folder), pd.read_csv(folder / "flout-study/results/profile.csv")
    drops = profile.loc[profile["perturbation"] == "false_context", "drop_pct"]
    return (
        f"exit code {stopped.returncode} at {size} of 700 questions, after {len(early):,} of "
        f"{len(every):,} calls ({len(early) / len(every):.1%}); {len(every) - len(set(every))} "
        f"were made twice; in full it loses {' and '.join(f'{one:.1f}%' for one in drops)}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--open", action="store_true", help="Half of the questions are open.")
    with tempfile.TemporaryDirectory() as scratch:
        print(counted(Path(scratch), has_open=parser.parse_args().open))
