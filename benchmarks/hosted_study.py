"""The paper-size study on fake hosted models: once undisturbed, once with 10% of calls failing."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from flout.config.datasets import VqaV2
from flout.data.datasets import vqav2
from support import planted
from support.fake_server import KEYS, FakeServer
from support.project import Project


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="VQA v2 in the official layout")
    parser.add_argument("--split", default="train2014")
    parser.add_argument("--size", type=int, default=1000)
    options = parser.parse_args()
    dataset = VqaV2(kind="vqav2", split=options.split, path=options.folder)
    os.environ.update(KEYS)
    tables = []
    for failing in (0, 0.1):
        with FakeServer() as server, tempfile.TemporaryDirectory() as directory:
            server.behave = planted.Planted(vqav2.load(dataset), failing)
            project = Project(Path(directory))
            project.configure(
                dataset=dataset.model_dump(mode="json"),
                sample={"size": options.size},
                **planted.study(server, concurrency=32, timeout=1.5),
            )
            # The jobs mostly wait, so all three providers can be asked at once.
            project.run("--cores", "3", timeout=None)
            print(
                f"{server.calls.total()} calls, of which {server.behave.failed} were made to fail"
            )
            tables.append(project.tables())
            cells = project.read("table3.csv").query("group == 'closed'")
    cells["planted"] = 100 * cells["model"].map(planted.DROPS)
    shown = ["model", "generator", "modifier", "n", "planted", "drop_pct", "ci_low", "ci_high"]
    print(cells[shown].round(1).to_string(index=False))
    print("The two runs' tables are", "the same." if tables[0] == tables[1] else "DIFFERENT.")
    sys.exit(tables[0] != tables[1])


if __name__ == "__main__":
    main()
