# Rewrites, and a model or votes -> results/verification/


include: "functions/verification.smk"


rule verify_by_model:
    """One model checks other generators' modifiers, and planted untrue ones, against the image."""
    input:
        settings=step("verify_by_model", Stage.VERIFYING),
        sample=ANY_SAMPLE,
        rewrites=lambda job: by_arm(REWRITE, STUDY.checking(job.sample)[job.verifier], job.sample),
        model_pin=needs(VERIFIER).pins,
    output:
        verdicts="results/verification/{sample}/by-{verifier}.parquet",
        usage="results/usage/verify_by_model/{sample}/{verifier}.json",
    log:
        "logs/verify_by_model/{sample}/{verifier}.log",
    conda:
        needs(VERIFIER).env
    threads: needs(VERIFIER).threads
    resources:
        **needs(VERIFIER).resources(),
    params:
        model=VERIFIER,
        way=lambda job: Part(registry.VERIFIERS, way_of_verifying(job)),
        template=verifying_template,
    shell:
        script("verify_by_model")


rule verify:
    """Give each rewrite of the study a verdict."""
    input:
        settings=step("verify", Stage.VERIFYING),
        sample=SAMPLE,
        rewrites=by_arm(REWRITE, STUDY.answered_arms),
        by_models=by_models(STUDY_SAMPLE) if VERIFICATION.by == "model" else [],
        by_people=(
            Keyed({"tasks": TASKS, "votes": VOTES, "judged": JUDGED_VOTES})
            if BY_PEOPLE
            else NOTHING
        ),
        by_graph=graph_checks(STUDY_SAMPLE),
    output:
        verdicts=by_arm(VERDICT, STUDY.answered_arms, "{sample}"),
        missing="results/verification/{sample}/missing.txt",
    log:
        "logs/verify/{sample}.log",
    wildcard_constraints:
        sample=STUDY_SAMPLE,
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    params:
        verification=DECIDING,
        unchecked=[STUDY.label(arm) for arm in STUDY.answered_arms if arm not in STUDY.rated],
        true_by_graph=true_by_graph(STUDY.answered_arms),
        further=[STUDY.label(arm) for arm in STUDY.further],
        reviewed=Files(
            "verification.folder", sorted(VERIFICATION.review_folder.glob("[!.]*.jsonl"))
        ),
    shell:
        script("verify")


rule await_votes:
    """Fail while votes are missing. Only what needs every verdict comes after this."""
    input:
        settings=step("await_votes", Stage.VERIFYING),
        missing=rules.verify.output.missing,
    output:
        complete="results/verification/{sample}/complete",
    log:
        "logs/await_votes/{sample}.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    shell:
        script("await_votes")


if AUDIT:

    rule audit:
        """Give each drop before the audit and after it, and the votes that it took."""
        input:
            settings=step("audit", Stage.VERIFYING),
            outcomes="results/analysis/outcomes.parquet",
            rewrites=by_arm(REWRITE, STUDY.rated),
            votes=VOTES,
            raters=rules.votes.output.raters.format(sample=STUDY_SAMPLE),
        output:
            tables=[AUDIT, "results/audit.csv"],
        log:
            "logs/audit.log",
        localrule: True
        conda:
            "../envs/tables.yaml"
        resources:
            **LIGHT,
        params:
            ways=audited_ways,
            votes_each=VERIFICATION.votes,
        shell:
            script("audit")


rule references:
    """Take the raters' answers to open questions as the references (Table 2)."""
    input:
        settings=step("references", Stage.VERIFYING),
        sample=SAMPLE,
        votes=VOTES,
        complete=VOTES_ARE_IN,
    output:
        references="results/verification/study/references.parquet",
    log:
        "logs/references.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    shell:
        script("references")


rule verifiers:
    """Say how often each verifier accepts untrue modifiers, and how well raters agree."""
    input:
        settings=step("verifiers", Stage.ANALYSING),
        looks=LOOKED,
        by_models=by_models(STUDY_SAMPLE),
        by_graph=graph_checks(STUDY_SAMPLE),
        votes=JUDGED_VOTES if STUDY.uses_votes else NOTHING,
    output:
        figures="results/verification/verifiers.parquet",
        table="results/verifiers.csv",
    log:
        "logs/verifiers.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    params:
        verification=DECIDING,
    shell:
        script("verifiers")
