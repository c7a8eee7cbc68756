# The sample and its rewrites -> results/shards/ -> results/predictions/


rule answer:
    """One model answers every wording of the questions about one shard of the images."""
    input:
        script=SCRIPTS / "answer.py",
        settings=settings.of("answer/{model}"),
        sample=SAMPLE,
        rewrites=answered_by,
        pin=pin_of,
    output:
        predictions="results/shards/{model}/{shard}.parquet",
        usage="results/usage/answer/{model}/{shard}.json",
    log:
        "logs/answer/{model}/{shard}.log",
    priority: 1
    conda:
        needs.answer.env
    threads: needs.answer.threads
    resources:
        **needs.answer.resources(),
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --shard {wildcards.shard:q} --sample {input.sample:q} --rewrites {input.rewrites:q}"
        " --pin {input.pin:q} --predictions {output.predictions:q}"
        " --usage {output.usage:q}"


rule gather:
    """Join one model's shards."""
    input:
        script=SCRIPTS / "gather.py",
        settings=settings.of("gather/{model}"),
        shards=expand(rules.answer.output.predictions, shard=STUDY.shards, allow_missing=True),
    output:
        predictions=PREDICTIONS,
    log:
        "logs/gather/{model}.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --shards {input.shards:q}"
        " --predictions {output.predictions:q}"
