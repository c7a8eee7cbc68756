# Cells -> the CSV tables and results/summary.txt

from flout.report import caveats


rule tables:
    """Arrange the cells as the paper's tables 1 and 2, and list them with their statistics."""
    input:
        settings=step("tables", Stage.ANALYSING),
        looks=LOOKED,
        significance=rules.significance.output.significance,
    output:
        table1=captioned("results/table1.csv"),
        table2=captioned("results/table2.csv"),
        table3=captioned("results/table3.csv"),
        table6=captioned("results/table6.csv"),
        subsets="results/subsets.csv",
    log:
        "logs/tables.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    shell:
        script("tables")


rule outcomes:
    """List what became of every question under every way of asking. The gate rests on it."""
    input:
        settings=step("outcomes", Stage.ANALYSING),
        sample=SAMPLE,
        rewrites=by_arm(REWRITE, STUDY.ways),
        verdicts=by_arm(VERDICT, STUDY.ways),
        metrics=METRICS,
        complete=VOTES_ARE_IN,
    output:
        outcomes="results/analysis/outcomes.parquet",
    log:
        "logs/outcomes.log",
    priority: 1
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    params:
        own_verifiers=lambda job: {
            STUDY.labels[one]: verifiers_that_are(one) for one in STUDY.models
        },
        ways={STUDY.label(arm): way._asdict() for arm, way in STUDY.ways.items()},
    shell:
        script("outcomes")


rule headline:
    """One drop for each model over the paper's arms, and a test between each two models."""
    input:
        settings=step("headline", Stage.ANALYSING),
        looks=LOOKED,
        outcomes=rules.outcomes.output.outcomes,
    output:
        headline=[HEADLINE, "results/headline.csv"],
        versus=[VERSUS, "results/versus.csv"],
    log:
        "logs/headline.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    params:
        models=lambda job: list(METRICS.paths) if STUDY.arms else [],
        effect_pct=CONFIG.analysis.effect_pct,
    shell:
        script("headline")


rule table7:
    """List the further arms. They are a family of tests of their own."""
    input:
        settings=step("table7", Stage.ANALYSING),
        looks=LOOKED,
        cells=cell_files(["cells"], is_further=True),
    output:
        figures="results/significance/further.parquet",
        table=captioned("results/table7.csv"),
    log:
        "logs/table7.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    params:
        maxims={STUDY.label(arm)[1]: STUDY.perturbation(arm).maxim for arm in STUDY.further},
    shell:
        script("table7")


rule attrition:
    """Count where every sampled question went."""
    input:
        settings=step("attrition", Stage.ANALYSING),
        looks=LOOKED,
        sample=SAMPLE,
        rewrites=by_arm(REWRITE, STUDY.answered_arms),
        verdicts=by_arm(VERDICT, STUDY.answered_arms),
        metrics=METRICS,
    output:
        figures="results/analysis/attrition.parquet",
        table="results/attrition.csv",
    log:
        "logs/attrition.log",
    priority: 1
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    shell:
        script("attrition")


rule agreement:
    """Compare the judge with the second one. Without a second, the table has no rows."""
    input:
        settings=step("agreement", Stage.ANALYSING),
        looks=LOOKED,
        metrics=METRICS,
    output:
        table="results/judge_agreement.csv",
    log:
        "logs/agreement.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    shell:
        script("agreement")


rule findings:
    """List the study's caveats, and put each model's finding in a sentence beside them."""
    input:
        settings=step("findings", Stage.ANALYSING),
        headline=HEADLINE,
        further=rules.table7.output.figures,
        profile=PROFILE,
        tables=Keyed(
            {
                "significance": rules.significance.output.significance,
                "pairs": "results/analysis/pairs.parquet",
                "outcomes": rules.outcomes.output.outcomes,
                "sample": SAMPLE,
                "verifiers": rules.verifiers.output.figures,
                "needed": NEEDED,
                "audit": AUDIT,
                "growth": GROWN,
                "looks": LOOKED,
            }
        ),
        metrics=METRICS,
        rewrites=by_arm(REWRITE, STUDY.answered_arms),
        verdicts=by_arm(VERDICT, STUDY.answered_arms),
        data_warnings=rules.dataset.output.warnings.format(source=STUDY_SAMPLE),
    output:
        caveats=caveats.LIST,
        text=FINDINGS,
    log:
        "logs/findings.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    params:
        kinds=[Part(caveats.KINDS, name) for name in caveats.KINDS],
        verification=VERIFICATION.by,
        judges=lambda job: CONFIG.judge_models,
        effect_pct=CONFIG.analysis.effect_pct,
    shell:
        script("findings")


rule summary:
    """Write the text that a finished run prints."""
    input:
        settings=step("summary", Stage.ANALYSING),
        significance=rules.significance.output.significance,
        further=rules.table7.output.figures,
        sample=SAMPLE,
        metrics=METRICS,
        overview=Keyed({"dose": DOSE, "needed": NEEDED}),
        caveats=rules.findings.output.caveats,
        findings=FINDINGS,
    output:
        text=SUMMARY,
    log:
        "logs/summary.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    params:
        judges=lambda job: CONFIG.judge_models,
    shell:
        script("summary")
