# Rewrites and scored pairs -> why scores drop, and which modifiers do it

TAGGER = Ask(CONFIG.analysis.maxims_by, ignoring=("answer", "rewrite"))


rule pairs:
    """List every scored pair of tables 1 to 6, with the subsets that it is in."""
    input:
        settings=step("pairs", Stage.ANALYSING),
        sample=SAMPLE,
        rewrites=by_arm(REWRITE, [*STUDY.arms, *STUDY.controls]),
        verdicts=by_arm(VERDICT, [*STUDY.arms, *STUDY.controls]),
        metrics=METRICS,
        complete=VOTES_ARE_IN,
    output:
        pairs="results/analysis/pairs.parquet",
    log:
        "logs/pairs.log",
    priority: 1
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    shell:
        script("pairs")


rule further_pairs:
    """The same for table 7's arms, so that the report can show their flips too."""
    input:
        settings=step("further_pairs", Stage.ANALYSING),
        sample=SAMPLE,
        rewrites=by_arm(REWRITE, STUDY.of_table7),
        verdicts=by_arm(VERDICT, STUDY.of_table7),
        metrics=METRICS,
        complete=VOTES_ARE_IN,
    output:
        pairs="results/analysis/further_pairs.parquet",
    log:
        "logs/further_pairs.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    shell:
        script("pairs")


rule embed:
    """Embed the added texts, and measure how far each rewrite strays from its original."""
    input:
        settings=step("embed", Stage.ANALYSING),
        sample=SAMPLE,
        rewrites=by_arm(REWRITE, STUDY.arms),
        pin=rules.pin_text_model.output.pin,
    output:
        embeddings="results/embeddings/study.parquet",
        similarities="results/analysis/similarities.parquet",
    log:
        "logs/embed.log",
    localrule: True
    conda:
        TEXT_ENV
    resources:
        mem_mb=4000,
        runtime=10,
    shell:
        script("embed")


rule cluster:
    """Sort the added texts into families."""
    input:
        settings=step("cluster", Stage.ANALYSING),
        embeddings=rules.embed.output.embeddings,
    output:
        clusters="results/clusters/study.parquet",
    log:
        "logs/cluster.log",
    localrule: True
    conda:
        "../envs/analysis.yaml"
    resources:
        **LIGHT,
    params:
        seed=CONFIG.seed,
    shell:
        script("cluster")


rule maxims:
    """Tag each rewrite with the Gricean maxim that it most plausibly flouts (section 3.1)."""
    input:
        settings=step("maxims", Stage.ANALYSING),
        sample=SAMPLE,
        rewrites=by_arm(REWRITE, STUDY.arms),
        model_pin=needs(TAGGER).pins,
    output:
        maxims="results/analysis/maxims.parquet",
        usage="results/usage/maxims/study.json",
    log:
        "logs/maxims.log",
    localrule: needs(TAGGER).stays_local
    conda:
        needs(TAGGER, env="../envs/analysis.yaml").env
    threads: needs(TAGGER).threads
    resources:
        **needs(TAGGER).resources(),
    params:
        model=TAGGER,
        template=lambda job: template("maxim") if CONFIG.analysis.maxims_by else "",
    shell:
        script("maxims")


rule families:
    """Table 4: the drop under each family of modifiers, against the rest."""
    input:
        settings=step("families", Stage.ANALYSING),
        looks=LOOKED,
        pairs=rules.pairs.output.pairs,
        clusters=rules.cluster.output.clusters,
        maxims=rules.maxims.output.maxims,
    output:
        cells=Keyed(
            {
                (group, by): f"results/cells/table4/{group}/{by}.parquet"
                for group in GROUPS
                for by in GROUPINGS
            }
        ),
        table4=captioned("results/table4.csv"),
    log:
        "logs/families.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    shell:
        script("families")


rule claims:
    """Test the paper's claims (section 3.2.1)."""
    input:
        settings=step("claims", Stage.ANALYSING),
        looks=LOOKED,
        pairs=rules.pairs.output.pairs,
        similarities=rules.embed.output.similarities,
    output:
        figures="results/analysis/claims.parquet",
        table=captioned("results/claims.csv"),
    log:
        "logs/claims.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    shell:
        script("claims")


rule breakdowns:
    """Split the drop by kind of question, and say what each cell could have found."""
    input:
        settings=step("breakdowns", Stage.ANALYSING),
        looks=LOOKED,
        sample=SAMPLE,
        pairs=rules.pairs.output.pairs,
    output:
        breakdowns=["results/analysis/breakdowns.parquet", "results/breakdowns.csv"],
        diagnostics=["results/analysis/diagnostics.parquet", "results/diagnostics.csv"],
    log:
        "logs/breakdowns.log",
    priority: 1
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    params:
        effect_pct=CONFIG.analysis.effect_pct,
    shell:
        script("breakdowns")
