# The paths and helpers that the rules share. Arms and models are keyed by the user's names.

import json
import re
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from flout import registry
from flout.config.datasets import graph_files, has_scene_graphs
from flout.config.replayed import bundle_of
from flout.config.schema import GRAPH
from flout.config.training import Lora
from flout.errors import ConfigError, FloutError
from flout.runner.checks import is_behind_tables
from flout.runner.declarations import NOTHING, Ask, Files, Keyed, Part, Stage
from flout.runner.declarations import any_of, leaves, model_settings, script, template
from flout.runner.freshness import images_version
from flout.runner.locations import (
    CHECKPOINT,
    CHECKPOINT_PIN,
    FINDINGS,
    GROWTH,
    GROWTH_TABLES,
    IMAGE_HASHES,
    LOOKS,
    MODEL_PIN,
    REMEDY_FINDINGS,
    SUMMARY,
    TABLE5,
    TASKS,
)
from flout.runner.plan import backend_parts
from flout.runner.scheduling import Needs, hosted_on_submit_host
from flout.study import CONTROL, GROUPINGS, GROUPS, PEOPLE, STUDY_SAMPLE, Arm, path_safe
from flout.study.training import Row, sample_of

TRAINING = STUDY.training
BUNDLE = bundle_of(CONFIG)  # None, unless this is a replay.
QUESTIONS = "results/datasets/study.parquet"
ANY_SAMPLE = "results/samples/{sample}.parquet"
SAMPLE = ANY_SAMPLE.format(sample=STUDY_SAMPLE)
GROWN = GROWTH if CONFIG.sample.until_pct else NOTHING
# As a step's input `looks`, it also marks that step's CSV files if the run stopped early.
LOOKED = LOOKS if CONFIG.sample.max_drop is not None else NOTHING
SCENES = "results/scenes/{sample}.parquet"
REWRITE = "results/perturbations/{sample}/{generator}/{modifier}.parquet"
VERDICT = "results/verification/{sample}/{generator}/{modifier}.parquet"
PREDICTIONS = "results/predictions/{model}.parquet"
METRIC = "results/metrics/{model}.parquet"
HEADLINE = "results/analysis/headline.parquet"
VERSUS = "results/analysis/versus.parquet"
METRICS = Keyed({STUDY.labels[model]: METRIC.format(model=model) for model in STUDY.models})
PROFILE_TABLES = {
    "drops": "profile",
    **{name: f"profile_{name}" for name in ("by", "versus", "frames")},
    **{name: name for name in ("consistency", "listening", "mechanisms")},
}
PROFILE = Keyed({key: f"results/analysis/{name}.parquet" for key, name in PROFILE_TABLES.items()})
ANSWERER = Ask(wildcard="model", ignoring=("rewrite",), has_retries=False)
REMEDY_FUNCTIONS = [
    Part(registry.REMEDIES, one.function) for one in CONFIG.remedies if one.function
]
LIGHT = {"mem_mb": 2000, "runtime": 10}

step, needs = RUN.step, partial(Needs, STUDY)
WILDCARDS = "source sample generator modifier control perturbation verifier selected model shard"
WILDCARDS += " trained recipe sampler seed"


wildcard_constraints:
    **dict.fromkeys(WILDCARDS.split(), "[^/]+"),


include: "functions/graphs.smk"


def by_arm(pattern, arms, sample=STUDY_SAMPLE):
    return Keyed({STUDY.label(arm): pattern.format(sample=sample, **arm._asdict()) for arm in arms})


def checks_of(arms):
    return {STUDY.label(arm): STUDY.perturbation(arm).checks for arm in arms}


def captioned(path):
    """With its caption, for `snakemake --report`."""
    category = "Tables" if path.endswith(".csv") else "Figures"
    return report(path, caption=f"captions/{Path(path).stem}.rst", category=category)
