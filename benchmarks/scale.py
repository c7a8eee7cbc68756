"""How time and memory grow with a study's size.

python benchmarks/scale.py                  # a file of VQA v2's size, and recorded answers
python benchmarks/scale.py --gqa FOLDER     # the whole default profile, with an instant model
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from PIL import Image

from flout.data.datasets.question_types import OPENINGS
from process_tree import taken_by
from support import ROOT, data, tables
from support.project import Project

QUESTIONS, IMAGES, RECORDED_QUESTIONS = 214_354, 40_504, 2_500
GQA_FILES = ("val_balanced_questions.json", "val_sceneGraphs.json")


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


def enlarge(source: Path, folder: Path, count: int, *, is_asked: bool = False) -> None:
    """GQA's questions, repeated under new ids, each time with new copies of their graphs."""
    questions, graphs = (json.loads((source / name).read_bytes()) for name in GQA_FILES)
    (folder / "images").mkdir(parents=True)
    asked, scenes = {}, {}
    for number, one in enumerate(islice(cycle(questions.values()), count)):
        image = f"{one['imageId']}-{number // len(questions)}"
        asked[str(number)] = one | {"imageId": image}
        if image not in scenes:
            scenes[image] = graphs[one["imageId"]]
            copy, photo = folder / f"images/{image}.jpg", source / f"images/{one['imageId']}.jpg"
            if is_asked:  # With the same bytes, the copy would find its replies stored.
                copy.write_bytes(photo.read_bytes() + image.encode())
            else:
                copy.symlink_to(photo)
    for name, content in zip(GQA_FILES, (asked, scenes), strict=True):
        (folder / name).write_text(json.dumps(content))


def measure(project: Project, *targets: str) -> tuple[float, float]:
    """Seconds for a whole Snakemake run, and the peak memory of its largest process in MB."""
    # Warm jobs are not Snakemake's own children, and their memory would not count.
    started, process = time.perf_counter(), project.start(*targets, FLOUT_COLD_START="1")
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, output
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def whole_profile(root: Path, gqa: Path, smaller: int) -> None:
    """`flout measure` in an empty directory, from the command to the report."""
    taken, model = [], f"python:{Path(__file__).with_name('instant_model.py')}:chat"
    subprocess.run([sys.executable, "-m", "compileall", "-q", ROOT / "src"], check=True)
    for count in (smaller, 10 * smaller):
        enlarge(gqa, questions := root / f"gqa-{count}", count, is_asked=True)
        command = [Path(sys.executable).with_name("flout"), "measure", model, "--yes"]
        command += ["--data", questions, "--size", str(count), "--directory", root / str(count)]
        taken.append(one := taken_by(command, {}))
        stored = (root / str(count)).glob("cache/replies/**/*.jsonl")
        replies = sum(len(file.read_bytes().splitlines()) for file in stored)
        print(
            f"{count:,} questions, {replies:,} replies: {one.seconds:.1f} s, "
            f"{one.cpu_seconds:.1f} s of CPU, {one.peak_mb:.0f} MB in the largest process"
        )
    seconds, cpu, memory = (large / small for small, large in zip(*taken, strict=True))
    print(
        f"Ten times the questions take {seconds:.1f} times the time, {cpu:.1f} times the CPU "
        f"and {memory:.2f} times the memory."
    )


def large_inputs(root: Path) -> None:
    project = Project(root / "vqa")
    # In a process of its own, since a child's peak memory starts from its parent's.
    writing = [sys.executable, __file__, "--write-split", project.directory / "data"]
    subprocess.run(writing, cwd=ROOT, check=True)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gqa", type=Path, help="a folder of GQA's files")
    parser.add_argument("--questions", type=int, default=300, help="of the smaller GQA study")
    parser.add_argument("--write-split", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.write_split:
            write_split(options.write_split)
        elif options.gqa:
            whole_profile(Path(folder), options.gqa.resolve(), options.questions)
        else:
            large_inputs(Path(folder))


if __name__ == "__main__":
    main()
