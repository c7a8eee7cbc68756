# Rewrites and scored pairs -> why scores drop, and which modifiers do it

MODIFIED = of_arms(REWRITE, STUDY.arms, STUDY_SAMPLE)
TAGGERS = list(map(path_safe, filter(None, [STUDY.config.analysis.maxims_by])))


rule pairs:
    """List every scored pair, with the subsets that it is in."""
    input:
        script=SCRIPTS / "pairs.py",
        settings=settings.of("pairs"),
        sample=SAMPLE,
        rewrites=REWRITES,
        verdicts=VERDICTS,
        metrics=METRICS,
        complete=VOTES_ARE_IN,
    output:
        pairs="results/analysis/pairs.parquet",
    log:
        "logs/pairs.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --rewrites {input.rewrites:q} --verdicts {input.verdicts:q}"
        " --metrics {input.metrics:q} --pairs {output.pairs:q}"


rule pin_text_model:
    """Fetch the model that embeds added texts, and record its revision."""
    input:
        script=SCRIPTS / "pin_text_model.py",
        settings=settings.of("pin_text_model"),
    output:
        pin="results/pins/text_model.json",
    log:
        "logs/pin_text_model.log",
    localrule: True
    conda:
        needs.text_env
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q} --pin {output.pin:q}"


rule embed:
    """Embed the added texts, and measure how far each rewrite strays from its original."""
    input:
        script=SCRIPTS / "embed.py",
        settings=settings.of("embed"),
        sample=SAMPLE,
        rewrites=MODIFIED,
        pin=rules.pin_text_model.output.pin,
    output:
        embeddings=of_study("results/embeddings/{sample}.parquet"),
        similarities="results/analysis/similarities.parquet",
    log:
        "logs/embed.log",
    localrule: True
    conda:
        needs.text_env
    resources:
        mem_mb=4000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --rewrites {input.rewrites:q} --pin {input.pin:q}"
        " --embeddings {output.embeddings:q} --similarities {output.similarities:q}"


rule cluster:
    """Sort the added texts into families."""
    input:
        script=SCRIPTS / "cluster.py",
        settings=settings.of("cluster"),
        embeddings=rules.embed.output.embeddings,
    output:
        clusters=of_study("results/clusters/{sample}.parquet"),
    log:
        "logs/cluster.log",
    localrule: True
    conda:
        "../envs/analysis.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --embeddings {input.embeddings:q} --clusters {output.clusters:q}"


rule maxims:
    """Tag each rewrite with the Gricean maxim that it most plausibly flouts (section 3.1)."""
    input:
        script=SCRIPTS / "maxims.py",
        settings=settings.of("maxims"),
        sample=SAMPLE,
        rewrites=MODIFIED,
        pin=expand(rules.pin_model.output.pin, selected=TAGGERS),
    output:
        maxims="results/analysis/maxims.parquet",
        usage="results/usage/maxims/study.json",
    log:
        "logs/maxims.log",
    localrule: needs.maxims.stays_local
    conda:
        needs.maxims.env
    threads: needs.maxims.threads
    resources:
        **needs.maxims.resources(),
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --rewrites {input.rewrites:q} --pin {input.pin:q}"
        " --maxims {output.maxims:q} --usage {output.usage:q}"


rule families:
    """Table 4: the drop under each family of modifiers, against the rest."""
    input:
        script=SCRIPTS / "families.py",
        settings=settings.of("families"),
        pairs=rules.pairs.output.pairs,
        clusters=rules.cluster.output.clusters,
        maxims=rules.maxims.output.maxims,
    output:
        cells=expand("results/cells/table4/{group}/{by}.parquet", group=GROUPS, by=GROUPINGS),
        table4=captioned("results/table4.csv"),
    log:
        "logs/families.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --pairs {input.pairs:q} --clusters {input.clusters:q} --maxims {input.maxims:q}"
        " --cells {output.cells:q} --table4 {output.table4:q}"


rule claims:
    """Test the paper's claims (section 3.2.1)."""
    input:
        script=SCRIPTS / "claims.py",
        settings=settings.of("claims"),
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
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --pairs {input.pairs:q}"
        " --similarities {input.similarities:q} --figures {output.figures:q}"
        " --table {output.table:q}"


rule breakdowns:
    """Split the drop by kind of question, and say what each cell could have found."""
    input:
        script=SCRIPTS / "breakdowns.py",
        settings=settings.of("breakdowns"),
        sample=SAMPLE,
        pairs=rules.pairs.output.pairs,
    output:
        figures=expand("results/analysis/{name}.parquet", name=["breakdowns", "diagnostics"]),
        tables=["results/breakdowns.csv", "results/diagnostics.csv"],
    log:
        "logs/breakdowns.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --pairs {input.pairs:q} --figures {output.figures:q}"
        " --tables {output.tables:q}"
