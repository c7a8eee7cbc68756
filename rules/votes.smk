# Rewrites and the vote store -> the raters' tasks, and the votes on them that count


rule tasks:
    """List what raters are asked (section 3.2, Appendix B)."""
    input:
        script=SCRIPTS / "tasks.py",
        settings=settings.of("tasks/{sample}"),
        questions=QUESTIONS,
        sample=rules.sample.output.sample,
        rewrites=of_arms(REWRITE, STUDY.arms),
    output:
        tasks=TASKS,
    log:
        "logs/tasks/{sample}.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --questions {input.questions:q} --sample {input.sample:q} --rewrites {input.rewrites:q}"
        " --tasks {output.tasks:q}"


rule votes:
    """Take the votes on those tasks, less the votes of excluded raters."""
    input:
        script=SCRIPTS / "votes.py",
        settings=settings.of("votes/{sample}"),
        tasks=TASKS,
    output:
        votes="results/verification/{sample}/votes.parquet",
        raters="results/verification/{sample}/raters.csv",
    log:
        "logs/votes/{sample}.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --tasks {input.tasks:q} --votes {output.votes:q} --raters {output.raters:q}"


rule judge_votes:
    """Compare each vote with the human answer. The judge rates fresh open answers."""
    input:
        script=SCRIPTS / "judge_votes.py",
        settings=settings.of("judge_votes/{sample}"),
        sample=rules.sample.output.sample,
        votes=rules.votes.output.votes,
        pin=[rules.pin_judge.output.pin] * (STUDY.config.verification.task == "answer"),
    output:
        judged="results/verification/{sample}/judged_votes.parquet",
        usage="results/usage/judge_votes/{sample}.json",
    log:
        "logs/judge_votes/{sample}.log",
    localrule: needs.judge_votes.stays_local
    conda:
        needs.judge_votes.env
    threads: needs.judge_votes.threads
    resources:
        **needs.judge_votes.resources(),
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --votes {input.votes:q} --pin {input.pin:q}"
        " --judged {output.judged:q}"
        " --usage {output.usage:q}"


if STUDY.config.verification.has_people_row:

    rule people:
        """Write the raters' answers as one more model's predictions."""
        input:
            script=SCRIPTS / "people.py",
            settings=settings.of("people"),
            votes=of_study(rules.votes.output.votes),
        output:
            predictions=PREDICTIONS.format(model=PEOPLE),
        log:
            "logs/people.log",
        localrule: True
        conda:
            "../envs/tables.yaml"
        resources:
            mem_mb=2000,
            runtime=10,
        shell:
            "python {input.script:q} --log {log:q} --settings {input.settings:q}"
            " --votes {input.votes:q} --predictions {output.predictions:q}"

    ruleorder: people > gather
