"""The places that both the workflow and the `flout` command have to know."""

import sys

from flout.registry import WORKFLOW as WORKFLOW

BUDGET_VARIABLE = "FLOUT_BUDGET_USD"
TASKS = "results/verification/{sample}/tasks.parquet"
CHECKPOINT = "results/checkpoints/{trained}/{recipe}/{sampler}/{seed}"
TABLE5 = "results/table5.csv"
IMAGE_HASHES = "results/samples/{sample}.images.json"
GROWTH = "results/analysis/growth.parquet"
LOOKS = "results/analysis/looks.parquet"
GROWTH_TABLES = {
    "until_pct": (GROWTH, "results/growth.csv"),
    "max_drop": (LOOKS, "results/looks.csv"),
}
"""What the step `grow` writes, by the key of `sample` that calls for it."""
SUMMARY = "results/summary.txt"
SETTINGS = "results/settings/{name}.json"
CHECKPOINT_PIN = "results/pins/checkpoints/{trained}/{recipe}/{sampler}/{seed}.json"
MODEL_PIN = "results/pins/models/{selected}.json"
FINDINGS = "results/findings.txt"
REMEDY_FINDINGS = "results/remedies.txt"
REPORT = "results/report.html"
RUN_LOG = "logs/run.log"
SNAKEMAKE = (
    *(sys.executable, "-P", "-m", "flout.runner.quick_snakemake"),
    *("--snakefile", str(WORKFLOW / "Snakefile")),
)
