"""The size of a new environment after `pip install .`, as `du` counts it, and its largest parts."""

import os
import subprocess
import sys
import tempfile
from collections import Counter
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).parents[1]
SHOWN = 12


def megabytes(files: list[Path]) -> float:
    return sum(one.lstat().st_blocks for one in files) * 512 / 2**20


def describe(environment: Path) -> None:
    whole = subprocess.check_output(["du", "-sm", environment], text=True).split()[0]
    bytecode = megabytes(list(environment.rglob("*.pyc")))
    print(f"{whole} MB, of which {bytecode:.0f} MB are bytecode.")
    sizes = Counter[str]()
    for package in metadata.distributions(path=list(map(str, environment.glob("lib/*/site-*")))):
        sizes[package.name] = megabytes([Path(one.locate()) for one in package.files or ()])
    for name, size in sizes.most_common(SHOWN):
        print(f"{size:5.0f} MB  {name}")


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        install = [Path(folder, "bin/pip"), "install", "--quiet", "--constraint", "constraints.txt"]
        subprocess.run([*install, "."], cwd=ROOT, check=True)
        describe(Path(folder))


if __name__ == "__main__":
    main()
