# Predictions -> results/judgements/ -> results/metrics/


rule read_replies:
    """With `scoring.reader`: a model reads those of one model's replies that the rules cannot."""
    input:
        script=SCRIPTS / "read_replies.py",
        settings=settings.of("read_replies/{model}"),
        sample=references,
        predictions=PREDICTIONS,
        pin=rules.pin_model.output.pin.format(
            selected=path_safe(STUDY.config.scoring.reader or "none")
        ),
    output:
        readings="results/readings/{model}.parquet",
        usage="results/usage/read_replies/{model}.json",
    log:
        "logs/read_replies/{model}.log",
    localrule: needs.read_replies.stays_local
    conda:
        needs.read_replies.env
    threads: needs.read_replies.threads
    resources:
        **needs.read_replies.resources(),
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --predictions {input.predictions:q} --pin {input.pin:q}"
        " --readings {output.readings:q} --usage {output.usage:q}"


READINGS = [rules.read_replies.output.readings] if STUDY.config.scoring.reader else []


rule judge:
    """Rate one model's answers to open questions from 1 to 10 (section 3.2.1)."""
    input:
        script=SCRIPTS / "judge.py",
        settings=settings.of("judge/{model}"),
        sample=references,
        predictions=PREDICTIONS,
        readings=READINGS,
        pin=rules.pin_judge.output.pin,
    output:
        judgements="results/judgements/{model}.parquet",
        usage="results/usage/judge/{model}.json",
    log:
        "logs/judge/{model}.log",
    localrule: needs.judge.stays_local
    conda:
        needs.judge.env
    threads: needs.judge.threads
    resources:
        **needs.judge.resources(),
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --predictions {input.predictions:q} --pin {input.pin:q}"
        " --readings {input.readings:q} --judgements {output.judgements:q}"
        " --usage {output.usage:q}"


rule score:
    """Extract and score one model's answers."""
    input:
        script=SCRIPTS / "score.py",
        settings=settings.of("score/{model}"),
        sample=references,
        predictions=PREDICTIONS,
        readings=READINGS,
        judgements=rules.judge.output.judgements,
        pin=rules.pin_judge.output.pin,
    output:
        metrics="results/metrics/{model}.parquet",
    log:
        "logs/score/{model}.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --predictions {input.predictions:q}"
        " --readings {input.readings:q}"
        " --judgements {input.judgements:q} --pin {input.pin:q} --metrics {output.metrics:q}"


METRICS = expand(rules.score.output.metrics, model=STUDY.models)
