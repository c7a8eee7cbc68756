# Rewrites and the vote store -> the raters' tasks, and the votes on them that count


include: "functions/votes.smk"


rule tasks:
    """List what raters are asked (section 3.2, Appendix B)."""
    input:
        questions=QUESTIONS,
        sample=ANY_SAMPLE,
        rewrites=by_arm(REWRITE, STUDY.checked(STUDY.answered_arms), "{sample}"),
        metrics=METRICS if VERIFICATION.by == "audit" else None,
    output:
        tasks=TASKS,
    params:
        kind=VERIFICATION.task,
        originals=VERIFICATION.originals,
        seed=CONFIG.seed,
    shell:
        script("tasks")


rule votes:
    """Take the votes on those tasks, less the votes of excluded raters."""
    input:
        tasks=TASKS,
    output:
        votes="results/verification/{sample}/votes.parquet",
        raters="results/verification/{sample}/raters.csv",
    params:
        verification=verification_keys("folder", "checks", "exclude"),
        # Not as `files`, which may not change in mid-run: raters may go on voting.
        stored=Files("verification.folder", sorted(VERIFICATION.folder.glob("[!.]*.jsonl"))),
    shell:
        script("votes")


rule judge_votes:
    """Compare each vote with the human answer. The judge rates fresh open answers."""
    input:
        sample=ANY_SAMPLE,
        votes=rules.votes.output.votes,
        pin=rules.pin_judge.output.pin if ARE_ANSWERS else None,
    output:
        judged="results/verification/{sample}/judged_votes.parquet",
        usage="results/usage/judge_votes/{sample}.json",
    conda:
        JUDGE_ENV if ARE_ANSWERS else "../envs/tables.yaml"
    params:
        kind=CONFIG.judge.kind,
        models=JUDGES[:1] if ARE_ANSWERS else [],
    shell:
        script("judge_votes")


if VERIFICATION.has_people_row:

    rule people:
        """Write the raters' answers as one more model's predictions."""
        input:
            votes=VOTES,
        output:
            predictions=PREDICTIONS.format(model=PEOPLE),
        params:
            seed=CONFIG.seed,
        shell:
            script("people")
