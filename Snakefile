# How much does a vision-language model suffer when a question carries needless detail?

import re
from pathlib import Path

from snakemake.utils import min_version

from flout.runner import launch
from flout.runner.freshness.plan.questions import IMAGE_HASHES
from flout.runner.freshness.steps import SETTINGS
from flout.runner.locations import CHECKPOINT, TABLE5, TASKS
from flout.runner.scheduling import Scheduling
from flout.study import GROUPINGS, GROUPS, PARAPHRASE, PEOPLE, STUDY_SAMPLE, path_safe
from flout.study.training import Row, sample_of

min_version("9.27")

# There is no `configfile:` here, because Snakemake would merge a user's model or data set into a
# default one key by key. `config` holds the user's keys alone.
STUDY, settings = launch.resolve(workflow, config)
SCRIPTS = Path(workflow.basedir) / "scripts"
needs = Scheduling(STUDY)

needs.share_providers(workflow)
needs.drop_default_rate_limit(workflow)
needs.outlast_missing_votes(workflow)
shell.prefix(launch.shell_prefix(workflow, STUDY.config.budget_usd))


wildcard_constraints:
    sample="[^/]+",
    generator="[^/]+",
    model="[^/]+",
    verifier="[^/]+",
    modifier="[^/]+",
    group="|".join(GROUPS),
    trained="[^/]+",
    recipe="[^/]+",
    sampler="[^/]+",
    seed=r"\d+",


include: "rules/paths.smk"
include: "rules/inputs.smk"
include: "rules/settings.smk"
include: "rules/sampling.smk"
include: "rules/models.smk"


if STUDY.config.is_recorded:

    include: "rules/recorded.smk"

else:

    include: "rules/perturbations.smk"
    include: "rules/predictions.smk"


include: "rules/votes.smk"
include: "rules/verification.smk"
include: "rules/scoring.smk"
include: "rules/statistics.smk"
include: "rules/tables.smk"
include: "rules/training.smk"
include: "rules/analysis.smk"
include: "rules/report.smk"


if needs.on_submit_host and not STUDY.config.is_recorded:

    include: "rules/submit_host.smk"


rule paper:
    """The study up to its cells. Every artifact is listed, so that a deleted one is built again."""
    input:
        rules.tables.output,
        rules.attrition.output,
        rules.agreement.output,
        rules.verifiers.output,
        rules.summary.output,
        rules.significance.output,
        CELLS,
        METRICS,
        expand(rules.judge.output.judgements, model=STUDY.models),
        expand(PREDICTIONS, model=STUDY.models),
        VERDICTS,
        REWRITES,
        SAMPLE,


rule all:
    """That, the analyses and the report."""
    default_target: True
    input:
        rules.paper.input,
        rules.write_report.input,
        rules.write_report.output,
        rules.embed.output,
        rules.cluster.output,
        rules.maxims.output,
        rules.families.output,
        rules.claims.output,
        rules.breakdowns.output,
        rules.cost.output,
        rules.figures.output,
        rules.typeset.output,


for typed, plain in launch.absolute_targets().items():

    rule:
        name:
            typed
        input:
            plain,


onstart:
    launch.start(needs, workflow)


onsuccess:
    launch.announce(workflow.dag.jobs)


onerror:
    launch.warn_unfinished(of_study(rules.await_votes.log[0]))
