# A sample -> results/perturbations/ -> results/verification/

REWRITE = "results/perturbations/{sample}/{generator}/{modifier}.parquet"
VERDICT = "results/verification/{sample}/{generator}/{modifier}.parquet"


rule rewrite:
    """One generator adds each kind of modifier to every question (section 3.2, Appendix A)."""
    input:
        script=SCRIPTS / "rewrite.py",
        settings=settings.of("rewrite/{sample}/{generator}"),
        sample=rules.sample.output.sample,
        pin=rules.pin_model.output.pin.format(selected="{generator}"),
    output:
        rewrites=expand(REWRITE, modifier=STUDY.config.modifiers, allow_missing=True),
    log:
        "logs/rewrite/{sample}/{generator}.log",
    priority: 1
    conda:
        needs.rewrite.env
    threads: needs.rewrite.threads
    resources:
        **needs.rewrite.resources(),
        runtime=480,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --pin {input.pin:q} --rewrites {output.rewrites:q}"


rule verify:
    """Give each of a generator's rewrites a verdict."""
    input:
        script=SCRIPTS / "verify.py",
        settings=settings.of("verify/{sample}/{generator}"),
        rewrites=rules.rewrite.output.rewrites,
    output:
        verdicts=expand(VERDICT, modifier=STUDY.config.modifiers, allow_missing=True),
    log:
        "logs/verify/{sample}/{generator}.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=1000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --rewrites {input.rewrites:q}"
        " --verdicts {output.verdicts:q}"


# Both are in the order of STUDY.arms.
REWRITES = [REWRITE.format(sample=STUDY_SAMPLE, **arm._asdict()) for arm in STUDY.arms]
VERDICTS = [VERDICT.format(sample=STUDY_SAMPLE, **arm._asdict()) for arm in STUDY.arms]
