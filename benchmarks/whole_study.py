"""Whole studies from the command to the report, beside an earlier commit, with the same libraries.

    python benchmarks/whole_study.py --studies instant --gqa FOLDER --turns 3

Each starts in an empty directory, and is then run again with nothing to do. The commits take turns.
The first turn also lacks what numba compiles and keeps.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import pyarrow.parquet as pq
import yaml
from tabulate import tabulate

from process_tree import Taken, taken_by

ROOT = Path(__file__).parents[1]
INSTANT = {"backend": "python", "id": f"{ROOT}/benchmarks/instant_model.py:answer"}


def studies(options: argparse.Namespace) -> dict[str, dict]:
    authors = {"kind": "authors", **({"path": options.authors} if options.authors else {})}
    return {
        # 500 questions, three generators and three models make 4,500 pairs.
        "recorded": {"dataset": authors, "sample": {"size": 500}, "judge": {"kind": "vqa"}},
        "demo": {},
        # One of each kind of arm that 59fab4f had, and its default judge for such a study.
        "instant": {
            "dataset": {"kind": "gqa", **({"path": options.gqa} if options.gqa else {})},
            "sample": {"sampler": "random", "size": 300},
            "models": {"instant": INSTANT},
            "evaluate": ["instant"],
            "generators": ["graph"],
            "controls": ["filler", "blind"],
            "perturbations": ["aside", "roundabout", "leading", "typos"],
            "verification": {"by": "none"},
            "judge": {"kind": "vqa"},
        },
    }


def runs(checkout: Path, keys: dict, compiled: Path) -> Iterator[tuple[str, Taken, int]]:
    """The study and its reruns, each with how many replies its tables rest on."""
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "config.yaml").write_text(yaml.safe_dump(keys | {"seed": 0}))
        command = [Path(sys.executable).with_name("flout"), "run", "--directory", directory]
        environment = {"PYTHONPATH": str(checkout / "src"), "NUMBA_CACHE_DIR": str(compiled)}
        results, written = Path(directory, "results"), set()
        # An earlier commit has no check for new weights, and so no option to leave it out.
        unchecked = ["--no-check"] if checkout == ROOT else []
        for kind, more in {"study": [], "rerun": [], "rerun, unchecked": unchecked}.items():
            taken = taken_by([*command, *more], environment)
            written.add((results / "report.html").stat().st_mtime_ns)
            if len(written) > 1:
                sys.exit(f"The rerun in {checkout} had something to do.")
            predictions = results.glob("predictions/*.parquet")
            yield kind, taken, sum(pq.read_metadata(one).num_rows for one in predictions)


def compared(theirs: list[float], ours: list[float]) -> list[str]:
    ratios = [before / now for before, now in zip(theirs, ours, strict=True)]
    spread = f" ({min(ratios):.2f} to {max(ratios):.2f})" if len(ratios) > 1 else ""
    return [f"{median(theirs):.1f}", f"{median(ours):.1f}", f"{median(ratios):.2f}{spread}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default="59fab4f", help="a commit")
    for data in ("--authors", "--gqa"):
        parser.add_argument(data, type=os.path.abspath, help="a folder; else they are downloaded")
    names = ["recorded", "demo", "instant"]
    parser.add_argument("--studies", nargs="+", choices=names, default=names)
    parser.add_argument("--turns", type=int, default=1)
    options = parser.parse_args()
    taken, replies = defaultdict(lambda: defaultdict(list)), defaultdict(dict)
    with tempfile.TemporaryDirectory() as scratch:
        (earlier := Path(scratch, "earlier")).mkdir()
        archive = subprocess.Popen(
            ["git", "archive", options.against], cwd=ROOT, stdout=subprocess.PIPE
        )
        with archive:
            subprocess.run(["tar", "-x", "-C", earlier], stdin=archive.stdout, check=True)
        for checkout in (earlier, ROOT):
            subprocess.run([sys.executable, "-m", "compileall", "-q", checkout / "src"], check=True)
        for study in options.studies:
            for turn in range(options.turns):
                for checkout in (ROOT, earlier) if turn % 2 else (earlier, ROOT):
                    compiled = Path(scratch, study, checkout.name)
                    for kind, one, count in runs(checkout, studies(options)[study], compiled):
                        taken[study, kind][checkout].append(one)
                        replies[study][checkout] = count
    rows = [
        [
            *(study, kind, f"{replies[study][earlier]} and {replies[study][ROOT]}", clock),
            *compared(*([getattr(one, field) for one in by[side]] for side in (earlier, ROOT))),
        ]
        for (study, kind), by in taken.items()
        for clock, field in {"wall": "seconds", "CPU": "cpu_seconds"}.items()
    ]
    headers = ["study", "run", "replies", "time", f"{options.against}, s", "now, s", "ratio"]
    print(tabulate(rows, headers, disable_numparse=True))


if __name__ == "__main__":
    main()
