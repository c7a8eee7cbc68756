"""Rewriting from scene graphs, at one size and at ten times that size.

    python benchmarks/graph_rewriting.py GQA_FOLDER

The folder's questions are repeated under new ids, each time with new copies of their graphs.
"""

import sys
import tempfile
from pathlib import Path

from scale import enlarge, measure
from support.project import Project

QUESTIONS = 100_000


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
