"""The time from `metrics/` to the report, for 1,000 questions x 3 models x 11 arms.

The replies are a fake backend's, a fifth of them changed by any new wording. Each question has
an image of its own, cut from the photographs in the given folder.
"""

import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from PIL import Image

from support import tables
from support.project import make_project

MODELS, QUESTIONS = ["one", "two", "three"], 1_000
REPLIES = """

def reply_to(model, prompt, image):
    from flout.perturbations.language.rivals import COLOURS
    from flout.perturbations.visual import ATTRIBUTES

    def pick(options, *parts):
        return sorted(options)[number(model, image, *parts) % len(options)]

    if "Original question: " in prompt:
        question = prompt.rpartition("Original question: ")[2]
        word = pick({one for kind in ATTRIBUTES for one in kind.adjectives.values()}, prompt)
        if "visual attribute" in prompt:
            return question.replace("the ", f"the {word} {pick(COLOURS)} ", 1)
        return f"{question[:-1]} near the {word} {pick('tree car door fence table'.split())}?"
    options = ["Yes.", "No."] if "asleep" in prompt else ["Tea.", "Milk."]
    return pick(options, prompt if pick(range(5), prompt) < 2 else "")
"""


def main(photographs: Path, root: Path) -> None:
    project, rows = make_project(root), []
    backend = project.checkout / "src/flout/models/backends/local/__init__.py"
    backend.write_text(backend.read_text() + REPLIES)
    for n, path in zip(range(QUESTIONS), cycle(sorted(photographs.glob("*.jpg")))):
        photo = Image.open(path)
        photo.crop((n // 100, n // 100, *photo.size)).save(project.directory / f"{n}.jpg")
        asked = ("Is the dog asleep?", "yes") if n % 2 else ("What does the cup hold?", "tea")
        rows.append([f"{n}.jpg", *asked])
    tables.write(project.directory / "q.csv", ["image", "question", "answers"], rows)
    project.configure(
        dataset={"kind": "table", "path": "q.csv"},
        sample={"sampler": "all"},
        models={name: {"backend": "transformers", "id": name} for name in MODELS},
        generators=MODELS,
        evaluate=MODELS,
        modifiers=["visual", "relational"],
        controls=["repeat", "filler", "untrue", "blind"],
        analysis={"text_model": {}},
    )
    project.run(*(f"results/metrics/{name}.parquet" for name in MODELS))
    started = time.perf_counter()
    project.run("all")
    seconds, size = time.perf_counter() - started, (project.results / "report.html").stat().st_size
    pairs, texts = project.read("analysis/pairs.parquet"), project.read("clusters/study.parquet")
    print(f"{len(pairs):,} pairs, {len(texts):,} added texts: {seconds:.0f} s, {size / 1e6:.1f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
