"""Export a finished study, run it in the real lmms-eval, and compare that with flout's own run.

python benchmarks/round_trip.py STUDY MODEL --lmms-python .peers/lmms-eval/bin/python
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from flout.data import runs
from flout.study.names import path_safe

FLOUT = Path(sys.executable).with_name("flout")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("model", help="a local model of the study")
    parser.add_argument("--arm", default="graph/visual")
    parser.add_argument("--lmms-python", required=True)
    given = parser.parse_args()
    results, name = given.study / "results", path_safe(given.model)
    weights = json.loads((results / f"pins/models/{name}.json").read_bytes())["folder"]
    tasks = ["flout_original", f"flout_{given.arm.replace('/', '_').replace('-', '_')}"]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [FLOUT, "export", folder, "--format", "lmms-eval", "-d", given.study], check=True
        )
        command = [given.lmms_python, "-m", "contenders.lmms_command", "--model", "huggingface"]
        command += ["--model_args", f"pretrained={weights},device=cpu,device_map=cpu"]
        command += ["--include_path", folder, "--tasks", ",".join(tasks)]
        command += ["--log_samples", "--output_path", f"{folder}/out"]
        subprocess.run(command, cwd=Path(__file__).parent, check=True)
        logs = [next(Path(folder).rglob(f"*samples_{task}.jsonl")) for task in tasks]
        subprocess.run([FLOUT, "compare", *logs, "--csv"], check=True)
        theirs = {(one.key, one.arm): one.reply for log in logs for one in runs.read(log)}
    ours = pd.read_parquet(results / f"predictions/{name}.parquet").set_index(
        ["question_id", "arm"]
    )
    same = sum(ours["reply"][key] == reply for key, reply in theirs.items())
    print(f"The same text in {same} of {len(theirs)} replies. flout's own cells:")
    cells = pd.read_csv(results / "table3.csv")
    own = (cells["model"] == given.model) & (
        cells["generator"] + "/" + cells["modifier"] == given.arm
    )
    print(cells[own].loc[:, "group":"p_clustered"].to_csv(index=False))


if __name__ == "__main__":
    main()
