"""Whole studies from the command to the report, beside an earlier commit, with the same libraries.

Each starts in an empty directory. A first run also lacks what numba compiles and keeps.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import yaml
from tabulate import tabulate

ROOT = Path(__file__).parents[1]


def run(checkout: Path, keys: dict, compiled: Path) -> tuple[float, int]:
    """The seconds, and how many replies its tables rest on."""
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "study.yaml").write_text(yaml.safe_dump(keys | {"seed": 0}))
        command = [Path(sys.executable).with_name("snakemake"), "--directory", directory]
        command += ["--configfile", Path(directory, "study.yaml")]
        environment = {"PYTHONPATH": str(checkout / "src"), "NUMBA_CACHE_DIR": str(compiled)}
        started = time.perf_counter()
        done = subprocess.run(
            command, cwd=checkout, env=os.environ | environment, capture_output=True, text=True
        )
        seconds, results = time.perf_counter() - started, Path(directory, "results")
        if done.returncode or not (results / "report.html").exists():
            sys.exit(done.stderr)
        return seconds, sum(len(pd.read_parquet(one)) for one in results.glob("predictions/*"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default="05ece5b", help="a commit")
    parser.add_argument(
        "--authors", type=os.path.abspath, help="a folder; else they are downloaded"
    )
    parser.add_argument(
        "--studies", nargs="+", choices=["recorded", "demo"], default=["recorded", "demo"]
    )
    options = parser.parse_args()
    authors = {"kind": "authors", **({"path": options.authors} if options.authors else {})}
    # 500 questions, three generators and three models make 4,500 pairs.
    recorded = {"dataset": authors, "sample": {"size": 500}, "judge": {"kind": "vqa"}}
    runs = {"recorded": (recorded, ["first", "later"]), "demo": ({}, ["first"])}
    with tempfile.TemporaryDirectory() as scratch:
        (earlier := Path(scratch, "earlier")).mkdir()
        archive = subprocess.check_output(["git", "archive", options.against], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", earlier], input=archive, check=True)
        for checkout in (earlier, ROOT):
            subprocess.run([sys.executable, "-m", "compileall", "-q", checkout / "src"], check=True)
        rows = []
        for study in options.studies:
            keys, kinds = runs[study]
            for kind in kinds:
                (before, theirs), (now, ours) = (
                    run(one, keys, Path(scratch, study, one.name)) for one in (earlier, ROOT)
                )
                rows.append(
                    [study, kind, f"{theirs} and {ours}", before, now, f"{before / now:.2f}"]
                )
    headers = ["study", "run", "replies", f"{options.against}, s", "now, s", "ratio"]
    print(tabulate(rows, headers, floatfmt=["", "", "", ".0f", ".0f", ".2f"]))


if __name__ == "__main__":
    main()
