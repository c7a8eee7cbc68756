# The outcomes -> results/profile.csv and the tables that go with it


rule profile:
    """Each model under each way of asking: its drop, the causes, and whether it still listens."""
    input:
        settings=step("profile", Stage.ANALYSING),
        looks=LOOKED,
        outcomes=rules.outcomes.output.outcomes,
        sample=SAMPLE,
    output:
        figures=PROFILE,
        tables=Keyed({key: f"results/{name}.csv" for key, name in PROFILE_TABLES.items()}),
    log:
        "logs/profile.log",
    priority: 1
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    params:
        by=lambda job: CONFIG.analysis.by,
        effect_pct=CONFIG.analysis.effect_pct,
    shell:
        script("profile_tables")
