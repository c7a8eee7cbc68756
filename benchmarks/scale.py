"""Loading and sampling a file of VQA v2's size, and how a recorded study grows with its rows."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from flout.data.datasets.question_types import OPENINGS
from support import ROOT, data, tables
from support.project import Project

QUESTIONS, IMAGES, RECORDED_QUESTIONS = 214_354, 40_504, 2_500


def write_split(folder: Path) -> None:
    rng, openings = random.Random(0), sorted(OPENINGS)
    (folder / "val2014").mkdir(parents=True)
    Image.effect_noise((640, 480), 30).convert("RGB").save(folder / "photo.jpg")
    for image in range(IMAGES):
        data.image_path(folder, image).symlink_to(folder / "photo.jpg")
    asked, annotations = [], []
    for number in range(QUESTIONS):
        ids, opening = {"question_id": number, "image_id": number % IMAGES}, rng.choice(openings)
        options = rng.choice(
            [["yes", "no"], ["2", "3"], [f"thing {rng.randrange(20_000)}", "blue"]]
        )
        answers = [
            {"answer": rng.choice(options), "answer_confidence": "maybe", "answer_id": n}
            for n in range(10)
        ]
        asked.append(ids | {"question": f"{opening} dog number {number} asleep?"})
        annotations.append(
            ids
            | {"question_type": opening, "answer_type": data.answer_type(options[0])}
            | {"answers": answers, "multiple_choice_answer": options[0]}
        )
    contents = {"questions": asked}, {"annotations": annotations}
    for path, content in zip(data.vqa_files(folder), contents, strict=True):
        path.write_text(json.dumps(content))


def measure(project: Project, *targets: str) -> tuple[float, float]:
    """Seconds for a whole Snakemake run, and the peak memory of its largest process in MB."""
    # Warm jobs are not Snakemake's own children, and their memory would not count.
    started, process = time.perf_counter(), project.start(*targets, FLOUT_COLD_START="1")
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, output
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def main(root: Path) -> None:
    project = Project(root / "vqa")
    # In a process of its own, since a child's peak memory starts from its parent's.
    subprocess.run([sys.executable, __file__, project.directory / "data"], cwd=ROOT, check=True)
    project.configure(dataset={"kind": "vqav2", "path": "data"})
    size = data.vqa_files(project.directory / "data")[1].stat().st_size / 1e6
    seconds, memory = measure(project, "results/samples/study.parquet")
    print(f"{QUESTIONS:,} questions, {size:.0f} MB: {seconds:.1f} s, {memory:.0f} MB")

    times = []
    for questions in (RECORDED_QUESTIONS, 10 * RECORDED_QUESTIONS):
        project = Project(root / str(questions))
        rows = tables.recorded_rows(questions, models=("one", "two"))
        tables.write(project.directory / "pairs.csv", tables.RECORDED, rows)
        project.configure(dataset={"kind": "recorded", "path": "pairs.csv"}, judge={"kind": "vqa"})
        times.append(measure(project)[0])
        print(f"{len(rows):,} recorded rows: {times[-1]:.1f} s")
    print(f"Ten times the rows take {times[1] / times[0]:.1f} times as long.")


if __name__ == "__main__":
    if sys.argv[1:]:
        write_split(Path(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as folder:
            main(Path(folder))
