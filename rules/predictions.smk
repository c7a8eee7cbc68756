# The sample and its rewrites -> results/shards/ -> results/predictions/


rule answer:
    """One model answers every wording of the questions about one shard of the images."""
    input:
        sample=SAMPLE,
        rewrites=lambda job: by_arm(REWRITE, STUDY.arms_answered_by(job.model)),
    output:
        predictions="results/shards/{model}/{shard}.parquet",
        usage="results/usage/answer/{model}/{shard}.json",
    wildcard_constraints:
        model=any_of([*STUDY.models, *TRAINING.variants]),
    priority: 1
    params:
        model=Ask(wildcard="model", ignoring=("rewrite",), has_retries=False),
        groups=lambda job: GROUPS if job.model in STUDY.models else ["closed"],
        shards=CONFIG.shards,
    shell:
        script("answer")


rule gather:
    """Join one model's shards."""
    input:
        shards=[f"results/shards/{{model}}/{shard}.parquet" for shard in STUDY.shards],
    output:
        predictions=PREDICTIONS,
    wildcard_constraints:
        model=any_of([*STUDY.models, *TRAINING.variants]),
    shell:
        script("gather")
