# Everything -> results/cost.csv, results/figures/, results/typeset/ and results/report.html

USED = [
    *expand(rules.read_replies.output.usage, model=STUDY.rows if READINGS else []),
    *expand(rules.judge.output.usage, model=STUDY.rows),
    *[of_study(rules.judge_votes.output.usage)] * STUDY.uses_votes,
    *expand(
        rules.verify_by_model.output.usage,
        sample=STUDY_SAMPLE,
        verifier=STUDY.checking(STUDY_SAMPLE),
    ),
    rules.maxims.output.usage,
]
if not STUDY.config.is_recorded:
    writers = [name for name in STUDY.generators if name not in STUDY.file_generators]
    USED[:0] = [
        *expand(rules.rewrite.output.usage, sample=STUDY_SAMPLE, generator=writers),
        *[of_study(rules.paraphrase.output.usage)] * (PARAPHRASE in STUDY.controls),
        *expand(rules.answer.output.usage, model=STUDY.models, shard=STUDY.shards),
    ]
TRAINED = [rules.table5.output.figures] * settings.shows_table5
for sample in TRAINING.samples if TRAINED and "augmented" in STUDY.config.train.recipes else ():
    USED += expand(
        rules.rewrite.output.usage,
        sample=sample,
        generator=dict.fromkeys(arm.generator for arm in TRAINING.arms),
    )
    USED += expand(
        rules.verify_by_model.output.usage, sample=sample, verifier=STUDY.checking(sample)
    )
FIGURES = ["heat_closed", "heat_open", "forest", "true_answers", "attrition", "clusters"]
TYPESET = ["table1", "table2", "table3", "table4", *["table5"] * len(TRAINED), "table6"]


rule cost:
    """Sum up what the study's replies cost, by model and stage."""
    input:
        script=SCRIPTS / "cost.py",
        settings=settings.of("cost"),
        used=USED,
    output:
        figures="results/analysis/cost.parquet",
        table="results/cost.csv",
    log:
        "logs/cost.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --used {input.used:q} --figures {output.figures:q}"
        " --table {output.table:q}"


rule figures:
    """Draw the figures."""
    input:
        script=SCRIPTS / "figures.py",
        settings=settings.of("figures"),
        significance=rules.significance.output.significance,
        breakdowns=rules.breakdowns.output.figures[0],
        attrition=rules.attrition.output.figures,
        clusters=rules.cluster.output.clusters,
    output:
        svg=[captioned(f"results/figures/{name}.svg") for name in FIGURES],
        pdf=expand("results/figures/{name}.pdf", name=FIGURES),
    log:
        "logs/figures.log",
    localrule: True
    conda:
        "../envs/analysis.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --significance {input.significance:q}"
        " --breakdowns {input.breakdowns:q} --attrition {input.attrition:q}"
        " --clusters {input.clusters:q} --svg {output.svg:q} --pdf {output.pdf:q}"


rule typeset:
    """Write the tables as LaTeX and Markdown."""
    input:
        script=SCRIPTS / "typeset.py",
        settings=settings.of("typeset"),
        significance=rules.significance.output.significance,
        families=rules.families.output.cells,
        trained=TRAINED,
    output:
        latex=expand("results/typeset/{name}.tex", name=TYPESET),
        markdown=expand("results/typeset/{name}.md", name=TYPESET),
    log:
        "logs/typeset.log",
    localrule: True
    conda:
        "../envs/analysis.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --significance {input.significance:q}"
        " --families {input.families:q}"
        " --trained {input.trained:q} --latex {output.latex:q} --markdown {output.markdown:q}"


rule write_report:
    """The whole study as one page that opens offline."""
    input:
        script=SCRIPTS / "write_report.py",
        settings=settings.of("write_report"),
        sample=SAMPLE,
        tables=[
            rules.significance.output.significance,
            rules.pairs.output.pairs,
            rules.claims.output.figures,
            *rules.breakdowns.output.figures,
            rules.verifiers.output.figures,
            rules.cost.output.figures,
            rules.embed.output.similarities,
        ],
        families=rules.families.output.cells,
        trained=TRAINED,
        metrics=METRICS,
        figures=rules.figures.output.svg,
        pins=[
            *expand(rules.pin_model.output.pin, selected=STUDY.pinned if TRAINED else STUDY.asked),
            rules.pin_text_model.output.pin,
        ],
    output:
        page="results/report.html",
    log:
        "logs/write_report.log",
    localrule: True
    conda:
        "../envs/analysis.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --tables {input.tables:q} --families {input.families:q}"
        " --trained {input.trained:q}"
        " --metrics {input.metrics:q} --figures {input.figures:q} --pins {input.pins:q}"
        " --page {output.page:q}"
