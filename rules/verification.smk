# Rewrites -> results/verification/

VERDICT = "results/verification/{sample}/{generator}/{modifier}.parquet"
VERDICTS = of_every_arm(VERDICT, STUDY_SAMPLE)


rule verify:
    """Give each rewrite of a sample a verdict."""
    input:
        script=SCRIPTS / "verify.py",
        settings=settings.of("verify/{sample}"),
        rewrites=of_every_arm(REWRITE),
    output:
        verdicts=of_every_arm(VERDICT),
    log:
        "logs/verify/{sample}.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=1000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --rewrites {input.rewrites:q}"
        " --verdicts {output.verdicts:q}"
