# Recorded pairs -> results/perturbations/ and results/predictions/, in place of asking


rule recorded:
    """Write rewrites and replies that were gathered elsewhere, and check each rewrite."""
    input:
        script=SCRIPTS / "recorded.py",
        settings=settings.of("recorded"),
        sample=SAMPLE,
    output:
        rewrites=REWRITES,
        predictions=expand(PREDICTIONS, model=STUDY.models),
    log:
        "logs/recorded.log",
    localrule: True
    conda:
        "../envs/data.yaml"
    resources:
        mem_mb=4000,
        runtime=30,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --rewrites {output.rewrites:q}"
        " --predictions {output.predictions:q}"
