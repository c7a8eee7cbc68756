"""Which of a study's files a bundle holds, and under what names. The Snakefile imports this.

They are the files at the border between asking and analysing. All that follows them is rebuilt by
the ordinary rules, so no bundle can bring its own scores or tables in their place.
"""

import re

from flout.config.replayed import JUDGES_BY_RULE, JUDGES_FILES
from flout.runner.declarations import Stage, for_script, leaves
from flout.runner.snakemake_internals import Rule
from flout.study import STUDY_SAMPLE

SAMPLE = "results/samples/study.parquet"
IMAGE = re.compile(r"images/[0-9a-f]{64}")
TABLE = re.compile(r"results/\w{1,80}\.csv", re.ASCII)
TEXT, PIN, USAGE, COUNTS, CSV = "text", "pin", "usage", "counts", "csv"
_NAME = r"[A-Za-z0-9][A-Za-z0-9._+-]{0,220}"
_KINDS = {
    "samples/study.parquet": "SAMPLE",
    "samples/study.pool.json": COUNTS,
    "samples/*.disjoint": TEXT,
    "datasets/study.warnings.txt": TEXT,
    "perturbations/study/rule/needed.parquet": "NEEDED_QUESTIONS",
    "perturbations/study/*/*.parquet": "PERTURBATIONS",
    "predictions/*.parquet": "PREDICTIONS",
    "needed/*.parquet": "PREDICTIONS",
    "readings/*.parquet": "READINGS",
    "judgements/*.parquet": "JUDGEMENTS",
    "verification/study/*/*.parquet": "VERIFICATION",
    "verification/study/by-*.parquet": "MODEL_VERDICTS",
    "verification/study/graph_checks.parquet": "GRAPH_VERDICTS",
    "verification/study/votes.parquet": "VOTES",
    "verification/study/judged_votes.parquet": "JUDGED_VOTES",
    "verification/study/raters.csv": CSV,
    "verification/study/cast.json": COUNTS,
    "verification/study/missing.txt": TEXT,
    # These may take a model, and a cluster's members can depend on the processor.
    "analysis/similarities.parquet": "SIMILARITIES",
    "analysis/maxims.parquet": "MAXIMS",
    "clusters/study.parquet": "CLUSTERS",
    "analysis/growth.parquet": "GROWTH",
    "growth.csv": CSV,
    "analysis/looks.parquet": "LOOKS",
    "looks.csv": CSV,
    "pins/models/*.json": PIN,
    "pins/judge.json": PIN,
    "pins/text_model.json": PIN,
    "usage/*/*.json": USAGE,
    "usage/*/*/*.json": USAGE,
}
"""By path under `results/`: the name of a table's schema, or what else the file is."""
_PATTERNS = {
    re.compile("results/" + re.escape(path).replace(r"\*", _NAME)): kind
    for path, kind in _KINDS.items()
}
_WITHOUT_ASKING = (Stage.VERIFYING, Stage.SCORING, Stage.ANALYSING, Stage.REPORTING)


def kind_of(path: str) -> str | None:
    """None for a file that no bundle may hold."""
    return next((kind for pattern, kind in _PATTERNS.items() if pattern.fullmatch(path)), None)


def data_member(path: str) -> str:
    """Tables are JSON, which a reader can search and whose size says what it takes to read."""
    return "data/" + re.sub(r"\.(parquet|csv)$", ".json", path.removeprefix("results/"))


def table_member(path: str) -> str:
    return "tables/" + path.removeprefix("results/")


def is_supplied(path: str, judge: str) -> bool:
    """A judge that goes by rules needs no model, so a replay runs it again."""
    return bool(kind_of(path)) and not (judge in JUDGES_BY_RULE and path.startswith(JUDGES_FILES))


def is_replaced(rule: Rule, judge: str) -> bool:
    """Whether a replay does without the rule.

    That does not depend on what its bundle holds, or one that left a file out could have a model
    fetched and run.
    """
    outputs = (one.replace("{sample}", STUDY_SAMPLE) for one in leaves(for_script(rule.outputs)))
    if any(is_supplied(re.sub(r"\{\w+\}", "x", one), judge) for one in outputs):
        return True
    return bool(rule.asks) or (rule.stage not in _WITHOUT_ASKING and rule.name != "pin_judge")
