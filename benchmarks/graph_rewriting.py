"""Rewriting from scene graphs, at one size and at ten times that size.

    python benchmarks/graph_rewriting.py GQA_FOLDER

The folder's questions are repeated under new ids, each time with new copies of their graphs.
"""

import json
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from scale import measure
from support.project import Project

QUESTIONS = 100_000
FILES = ("val_balanced_questions.json", "val_sceneGraphs.json")


def enlarge(source: Path, folder: Path, count: int) -> None:
    questions, graphs = (json.loads((source / name).read_bytes()) for name in FILES)
    (folder / "images").mkdir(parents=True)
    asked, scenes = {}, {}
    for number, one in enumerate(islice(cycle(questions.values()), count)):
        image = f"{one['imageId']}-{number // len(questions)}"
        asked[str(number)] = one | {"imageId": image}
        if image not in scenes:
            scenes[image] = graphs[one["imageId"]]
            (folder / f"images/{image}.jpg").symlink_to(source / f"images/{one['imageId']}.jpg")
    for name, content in zip(FILES, (asked, scenes), strict=True):
        (folder / name).write_text(json.dumps(content))


def main(source: Path) -> None:
    times = []
    for count in (QUESTIONS // 10, QUESTIONS):
        with tempfile.TemporaryDirectory() as folder:
            project = Project(Path(folder))
            enlarge(source, project.directory / "gqa", count)
            project.configure(dataset={"kind": "gqa", "path": "gqa"}, sample={"sampler": "all"})
            seconds, memory = measure(project, "results/perturbations/study/graph/visual.parquet")
        times.append(seconds)
        print(f"{count:,} questions, from the files to both arms: {seconds:.0f} s, {memory:.0f} MB")
    print(f"Ten times the questions take {times[1] / times[0]:.1f} times as long.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
