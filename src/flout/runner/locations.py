"""The places that both the workflow and the `flout` command have to know."""

from pathlib import Path

from flout.workspace import BUDGET_VARIABLE as BUDGET_VARIABLE

_PACKAGE = Path(__file__).resolve().parents[1]  # A conda job reaches the package by a link.

WORKFLOW = _PACKAGE / "workflow" if (_PACKAGE / "workflow").is_dir() else _PACKAGE.parents[1]
"""Inside the package when it came from a wheel, else the root of the checkout."""

TASKS = "results/verification/{sample}/tasks.parquet"
CHECKPOINT = "results/checkpoints/{trained}/{recipe}/{sampler}/{seed}"
TABLE5 = "results/table5.csv"
IMAGE_HASHES = "results/samples/{sample}.images.json"
SUMMARY = "results/summary.txt"
SETTINGS = "results/settings/{name}.json"
