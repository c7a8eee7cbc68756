# A sample -> results/perturbations/


rule rewrite:
    """One generator adds each kind of modifier to every question (section 3.2, Appendix A)."""
    input:
        script=SCRIPTS / "rewrite.py",
        settings=settings.of("rewrite/{sample}/{generator}"),
        sample=rules.sample.output.sample,
        pin=rules.pin_model.output.pin.format(selected="{generator}"),
    output:
        rewrites=expand(
            REWRITE, modifier=map(path_safe, STUDY.config.modifiers), allow_missing=True
        ),
        usage="results/usage/rewrite/{sample}/{generator}.json",
    log:
        "logs/rewrite/{sample}/{generator}.log",
    wildcard_constraints:
        generator="(?!control/)[^/]+",
    priority: 1
    conda:
        needs.rewrite.env
    threads: needs.rewrite.threads
    resources:
        **needs.rewrite.resources(),
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --pin {input.pin:q} --rewrites {output.rewrites:q}"
        " --usage {output.usage:q}"


rule own_rewrites:
    """Take one kind of modifier from a user's file, and check each rewrite."""
    input:
        script=SCRIPTS / "own_rewrites.py",
        settings=settings.of("own_rewrites/{sample}/{generator}/{modifier}"),
        questions=QUESTIONS,
        sample=rules.sample.output.sample,
    output:
        rewrites=REWRITE,
    log:
        "logs/own_rewrites/{sample}/{generator}/{modifier}.log",
    wildcard_constraints:
        generator="|".join(map(re.escape, STUDY.file_generators)) or "(?!)",
    localrule: True
    conda:
        "../envs/data.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --questions {input.questions:q} --sample {input.sample:q} --rewrites {output.rewrites:q}"


rule control:
    """Write one control arm, matched to the modifiers where it adds words."""
    input:
        script=SCRIPTS / "control.py",
        settings=settings.of("control/{sample}/{control}"),
        sample=rules.sample.output.sample,
        rewrites=of_arms(REWRITE, STUDY.arms),
    output:
        control=REWRITE.format(sample="{sample}", generator="control", modifier="{control}"),
    log:
        "logs/control/{sample}/{control}.log",
    localrule: True
    conda:
        "../envs/data.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --rewrites {input.rewrites:q} --control {output.control:q}"


rule paraphrase:
    """The control in which a generator puts each question in other words."""
    input:
        script=SCRIPTS / "paraphrase.py",
        settings=settings.of("paraphrase/{sample}"),
        sample=rules.sample.output.sample,
        pin=rules.pin_model.output.pin.format(
            selected=path_safe(STUDY.config.paraphraser or "none")
        ),
    output:
        control=REWRITE.format(sample="{sample}", generator="control", modifier="paraphrase"),
        usage="results/usage/paraphrase/{sample}.json",
    log:
        "logs/paraphrase/{sample}.log",
    localrule: needs.paraphrase.stays_local
    conda:
        needs.paraphrase.env
    threads: needs.paraphrase.threads
    resources:
        **needs.paraphrase.resources(),
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --pin {input.pin:q} --control {output.control:q}"
        " --usage {output.usage:q}"


ruleorder: own_rewrites > rewrite
ruleorder: paraphrase > control
