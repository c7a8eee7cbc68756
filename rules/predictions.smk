# The sample and its rewrites -> results/shards/ -> results/predictions/

from flout.study.remedies import trial_name


rule answer:
    """One model answers every wording of the questions about one shard of the images."""
    input:
        settings=step("answer", Stage.ANSWERING),
        sample=SAMPLE,
        rewrites=lambda job: by_arm(REWRITE, STUDY.arms_answered_by(job.model)),
        model_pin=needs(ANSWERER).pins,
    output:
        predictions="results/shards/{model}/{shard}.parquet",
        usage="results/usage/answer/{model}/{shard}.json",
    log:
        "logs/answer/{model}/{shard}.log",
    wildcard_constraints:
        model=any_of([*STUDY.models, *TRAINING.variants]),
    priority: 1
    conda:
        needs(ANSWERER).env
    threads: needs(ANSWERER).threads
    resources:
        **needs(ANSWERER).resources(),
    params:
        model=ANSWERER,
        groups=lambda job: STUDY.groups_answered_by(job.model),
        shards=CONFIG.shards,
    shell:
        script("answer")


if STUDY.trials:

    rule answer_trials:
        """One model answers a shard under every remedy, and without one, in one load.

        It goes before `answer`, which then finds its replies stored. Yet that rule does not depend
        on this one, so no remedy makes the study's own tables stale, and `paper` needs none.
        """
        input:
            settings=step("answer_trials", Stage.ANSWERING),
            sample=SAMPLE,
            rewrites=by_arm(REWRITE, STUDY.answered_arms),
            model_pin=needs(ANSWERER).pins,
        output:
            predictions=Keyed(
                {
                    one.name: f"results/shards/{trial_name('{model}', one)}/{{shard}}.parquet"
                    for one in CONFIG.remedies
                }
            ),
            usage="results/usage/answer/{model}+remedies/{shard}.json",
        log:
            "logs/answer/{model}+remedies/{shard}.log",
        wildcard_constraints:
            model=any_of(STUDY.tried_models),
        priority: 2
        conda:
            needs(ANSWERER).env
        threads: needs(ANSWERER).threads
        resources:
            **needs(ANSWERER).resources(),
        params:
            model=ANSWERER,
            remedies=lambda job: list(CONFIG.remedies),
            functions=REMEDY_FUNCTIONS,
            tried_arms=lambda job: list(map(STUDY.label, STUDY.arms_of_trials)),
            shards=CONFIG.shards,
        shell:
            script("answer_trials")


rule gather:
    """Join one model's shards."""
    input:
        settings=step("gather", Stage.ANSWERING),
        shards=[f"results/shards/{{model}}/{shard}.parquet" for shard in STUDY.shards],
    output:
        predictions=PREDICTIONS,
    log:
        "logs/gather/{model}.log",
    wildcard_constraints:
        model=any_of(STUDY.answerers),
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    shell:
        script("gather")
