# Each model's metrics under each remedy -> results/remedies.csv and the tables that go with it


include: "functions/remedies.smk"


rule trial_outcomes:
    """List what became of every question, for one model with one remedy, or for a checkpoint."""
    input:
        settings=step("trial_outcomes", Stage.ANALYSING),
        sample=SAMPLE,
        rewrites=by_arm(REWRITE, REMEDY_WAYS),
        verdicts=by_arm(VERDICT, REMEDY_WAYS),
        metrics=lambda job: Keyed({job.model: METRIC.format(model=job.model)}),
        complete=VOTES_ARE_IN,
    output:
        outcomes=TRIAL_OUTCOMES,
    log:
        "logs/trial_outcomes/{model}.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    params:
        own_verifiers=lambda job: {job.model: []},
        ways={STUDY.label(arm): way._asdict() for arm, way in REMEDY_WAYS.items()},
    shell:
        script("outcomes")


rule remedies:
    """What each remedy gains and costs, and which to recommend."""
    input:
        settings=step("remedies", Stage.ANALYSING),
        looks=LOOKED,
        outcomes=rules.outcomes.output.outcomes,
        tried=tried,
    output:
        figures=Keyed(REMEDY_FIGURES),
        tables=Keyed({key: f"results/{one}.csv" for key, one in REMEDY_TABLES.items()}),
        described=DESCRIBED,
        text=REMEDY_FINDINGS,
    log:
        "logs/remedies.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    params:
        remedies=list(CONFIG.remedies),
        functions=REMEDY_FUNCTIONS,
        checkpoints=described_checkpoints,
        seed=CONFIG.seed,
    shell:
        script("remedies")
