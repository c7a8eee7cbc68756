"""The places that both the workflow and the `flout` command have to know."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]  # A conda job reaches the package by a link.

WORKFLOW = _PACKAGE / "workflow" if (_PACKAGE / "workflow").is_dir() else _PACKAGE.parents[1]
"""Inside the package when it came from a wheel, else the root of the checkout."""

TASKS = "results/verification/{sample}/tasks.parquet"
CHECKPOINT = "results/checkpoints/{trained}/{recipe}/{sampler}/{seed}"
TABLE5 = "results/table5.csv"
BUDGET_VARIABLE = "FLOUT_BUDGET_USD"
"""Jobs get the cap from the environment, so that a new one reruns nothing."""
