# Everything -> results/cost.csv, results/figures/, results/typeset/ and results/report.html


include: "functions/report.smk"


rule cost:
    """Sum up what the study's replies cost, by model and stage."""
    input:
        settings=step("cost", Stage.REPORTING),
        looks=LOOKED,
        used=usage_files,
    output:
        figures="results/analysis/cost.parquet",
        table="results/cost.csv",
    log:
        "logs/cost.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    shell:
        script("cost")


rule figures:
    """Draw the figures."""
    input:
        settings=step("figures", Stage.REPORTING),
        looks=LOOKED,
        profile=PROFILE.paths["drops"],
        significance=rules.significance.output.significance,
        breakdowns=rules.breakdowns.output.breakdowns[0],
        attrition=rules.attrition.output.figures,
        clusters=rules.cluster.output.clusters,
        dose=DOSE,
        remedies=REMEDY_FIGURES["summary"] if REMEDIES else NOTHING,
    output:
        svg=Keyed({name: captioned(f"results/figures/{name}.svg") for name in FIGURES}),
        pdf=Keyed({name: f"results/figures/{name}.pdf" for name in FIGURES}),
    log:
        "logs/figures.log",
    priority: 1
    localrule: True
    conda:
        "../envs/analysis.yaml"
    resources:
        **LIGHT,
    shell:
        script("figures")


rule typeset:
    """Write the tables as LaTeX and Markdown."""
    input:
        settings=step("typeset", Stage.REPORTING),
        looks=LOOKED,
        significance=rules.significance.output.significance,
        families=list(rules.families.output.cells),
        trained=TRAINED,
        further=rules.table7.output.figures,
        overview=Keyed({"headline": HEADLINE, "versus": VERSUS, "dose": DOSE, "needed": NEEDED}),
        profile=PROFILE,
        remedies=Keyed(REMEDY_FIGURES) if REMEDIES else NOTHING,
    output:
        latex=Keyed({name: f"results/typeset/{name}.tex" for name in TYPESET}),
        markdown=Keyed({name: f"results/typeset/{name}.md" for name in TYPESET}),
    log:
        "logs/typeset.log",
    localrule: True
    conda:
        "../envs/analysis.yaml"
    resources:
        **LIGHT,
    params:
        effect_pct=CONFIG.analysis.effect_pct,
    shell:
        script("typeset")


rule write_report:
    """The whole study as one page that opens offline, and its methods for a paper."""
    input:
        settings=step("write_report", Stage.REPORTING),
        tables=Keyed(
            {
                "significance": rules.significance.output.significance,
                "pairs": rules.pairs.output.pairs,
                "further_pairs": rules.further_pairs.output.pairs if STUDY.of_table7 else NOTHING,
                "outcomes": rules.outcomes.output.outcomes,
                "costs": rules.cost.output.figures,
                "sample": SAMPLE,
                "further": rules.table7.output.figures,
                "dose": DOSE,
                "needed": NEEDED,
                "attrition": rules.attrition.output.figures,
                "looks": LOOKED,
            }
        ),
        of_modifiers=Keyed(
            {
                "claims": rules.claims.output.figures,
                "breakdowns": rules.breakdowns.output.breakdowns[0],
                "diagnostics": rules.breakdowns.output.diagnostics[0],
                "similarities": rules.embed.output.similarities,
                "trained": TRAINED,
                "headline": HEADLINE,
                "versus": VERSUS,
            }
        ),
        profile=PROFILE,
        remedies=REMEDIES,
        families=list(rules.families.output.cells),
        caveats=rules.findings.output.caveats,
        metrics=METRICS,
        figures=Keyed({name: f"results/figures/{name}.svg" for name in FIGURES}),
        pins=Keyed({label: MODEL_PIN.format(selected=name) for name, label in PINNED.items()}),
        text_model=rules.pin_text_model.output.pin,
        judge=rules.pin_judge.output.pin,
        rewrites=by_arm(REWRITE, STUDY.answered_arms),
        verdicts=by_arm(VERDICT, STUDY.answered_arms),
        used=usage_files,
        clusters=rules.cluster.output.clusters,
        data_warnings=rules.dataset.output.warnings.format(source=STUDY_SAMPLE),
        pool=POOL if not BUNDLE or POOL in BUNDLE.files else NOTHING,
        raters=rules.votes.output.raters.format(sample=STUDY_SAMPLE) if BY_PEOPLE else NOTHING,
        votes=JUDGED_VOTES if BY_PEOPLE else NOTHING,
        verifiers=rules.verifiers.output.figures,
    output:
        page="results/report.html",
        methods="results/methods.md",
    log:
        "logs/write_report.log",
    localrule: True
    conda:
        "../envs/analysis.yaml"
    resources:
        **LIGHT,
    params:
        config=shown_config,
        prompts=prompts,
        arms=shown_arms,
        data_files=data_files,
    shell:
        script("write_report")
