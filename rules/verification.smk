# Rewrites, and a model or votes -> results/verification/

VERDICT = "results/verification/{sample}/{generator}/{modifier}.parquet"
VERDICTS = of_arms(VERDICT, STUDY.answered_arms, STUDY_SAMPLE)


rule verify_by_model:
    """One model checks other generators' modifiers, and planted untrue ones, against the image."""
    input:
        script=SCRIPTS / "verify_by_model.py",
        settings=settings.of("verify_by_model/{sample}/{verifier}"),
        sample=rules.sample.output.sample,
        rewrites=checked_by,
        pin=rules.pin_model.output.pin.format(selected="{verifier}"),
    output:
        verdicts="results/verification/{sample}/by-{verifier}.parquet",
        usage="results/usage/verify_by_model/{sample}/{verifier}.json",
    log:
        "logs/verify_by_model/{sample}/{verifier}.log",
    conda:
        needs.verify_by_model.env
    threads: needs.verify_by_model.threads
    resources:
        **needs.verify_by_model.resources(),
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --rewrites {input.rewrites:q} --pin {input.pin:q}"
        " --verdicts {output.verdicts:q}"
        " --usage {output.usage:q}"


SOURCES = {
    "model": by_models(STUDY_SAMPLE),
    "people": [TASKS, rules.votes.output.votes, rules.judge_votes.output.judged],
    "none": [],
}


rule verify:
    """Give each rewrite of a sample a verdict."""
    input:
        script=SCRIPTS / "verify.py",
        settings=settings.of("verify/{sample}"),
        rewrites=of_arms(REWRITE, STUDY.answered_arms),
        sources=SOURCES[STUDY.config.verification.by],
    output:
        verdicts=of_arms(VERDICT, STUDY.answered_arms),
        missing="results/verification/{sample}/missing.txt",
    log:
        "logs/verify/{sample}.log",
    wildcard_constraints:
        sample=STUDY_SAMPLE,
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --rewrites {input.rewrites:q} --sources {input.sources:q}"
        " --verdicts {output.verdicts:q} --missing {output.missing:q}"


rule await_votes:
    """Fail while votes are missing. Only what needs every verdict comes after this."""
    input:
        script=SCRIPTS / "await_votes.py",
        settings=settings.of("await_votes/{sample}"),
        missing=rules.verify.output.missing,
    output:
        complete="results/verification/{sample}/complete",
    log:
        "logs/await_votes/{sample}.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --missing {input.missing:q}"
        " --complete {output.complete:q}"


VOTES_ARE_IN = [of_study(rules.await_votes.output.complete)] * (
    STUDY.config.verification.by == "people"
)


rule references:
    """Take the raters' answers to open questions as the references (Table 2)."""
    input:
        script=SCRIPTS / "references.py",
        settings=settings.of("references"),
        sample=SAMPLE,
        votes=of_study(rules.votes.output.votes),
        complete=VOTES_ARE_IN,
    output:
        references=of_study("results/verification/{sample}/references.parquet"),
    log:
        "logs/references.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --sample {input.sample:q} --votes {input.votes:q}"
        " --references {output.references:q}"


rule verifiers:
    """Say how often each verifier accepts untrue modifiers, and how well raters agree."""
    input:
        script=SCRIPTS / "verifiers.py",
        settings=settings.of("verifiers"),
        models=by_models(STUDY_SAMPLE),
        votes=[of_study(rules.judge_votes.output.judged)] * STUDY.uses_votes,
    output:
        figures="results/verification/verifiers.parquet",
        table="results/verifiers.csv",
    log:
        "logs/verifiers.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --models {input.models:q} --votes {input.votes:q} --figures {output.figures:q}"
        " --table {output.table:q}"
