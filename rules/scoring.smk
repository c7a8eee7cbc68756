# Predictions -> results/judgements/ -> results/metrics/


include: "functions/scoring.smk"


rule read_replies:
    """With `scoring.reader`: a model reads those of one model's replies that the rules cannot."""
    input:
        sample=SAMPLE,
        predictions=PREDICTIONS,
    output:
        readings=READINGS,
        usage="results/usage/read_replies/{model}.json",
    wildcard_constraints:
        model="[^/]+" if CONFIG.scoring.reader else any_of([]),
    params:
        reader=Ask(CONFIG.scoring.reader, ignoring=("answer", "rewrite")),
        template=template("reader"),
    shell:
        script("read_replies")


rule judge:
    """Rate one model's answers to open questions from 1 to 10 (section 3.2.1)."""
    input:
        sample=references,
        predictions=PREDICTIONS,
        readings=[READINGS] if CONFIG.scoring.reader else [],
        pin=rules.pin_judge.output.pin,
    output:
        judgements="results/judgements/{model}.parquet",
        usage="results/usage/judge/{model}.json",
    priority: 1
    conda:
        JUDGE_ENV
    params:
        kind=CONFIG.judge.kind,
        models=JUDGES,
        mode=CONFIG.scoring.mode,
    shell:
        script("judge")


rule score:
    """Read and score one model's answers."""
    input:
        sample=references,
        predictions=PREDICTIONS,
        readings=[READINGS] if CONFIG.scoring.reader else [],
        judgements=rules.judge.output.judgements,
        pin=rules.pin_judge.output.pin,
    output:
        metrics=METRIC,
    priority: 1
    params:
        scoring=CONFIG.scoring,
    shell:
        script("score")
