# Metrics and verdicts -> results/cells/ -> results/significance/


rule cell:
    """Compare one arm with the original questions, for one model and one group of questions."""
    input:
        script=SCRIPTS / "cell.py",
        settings=settings.of("cell/{model}"),
        sample=SAMPLE,
        rewrites=expand(REWRITE, sample=STUDY_SAMPLE, allow_missing=True),
        verdicts=expand(VERDICT, sample=STUDY_SAMPLE, allow_missing=True),
        metrics=rules.score.output.metrics,
        complete=VOTES_ARE_IN,
    output:
        cell="results/cells/{group}/{model}/{generator}/{modifier}.parquet",
        subsets="results/subsets/{group}/{model}/{generator}/{modifier}.parquet",
    log:
        "logs/cell/{group}/{model}/{generator}/{modifier}.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --group {wildcards.group:q} --generator {wildcards.generator:q}"
        " --modifier {wildcards.modifier:q} --sample {input.sample:q}"
        " --rewrites {input.rewrites:q} --verdicts {input.verdicts:q} --metrics {input.metrics:q}"
        " --cell {output.cell:q} --subsets {output.subsets:q}"


CELLS = [path.format(**cell._asdict()) for cell in STUDY.cells for path in rules.cell.output]


rule significance:
    """Correct the p-values of each table for the number of its cells."""
    input:
        script=SCRIPTS / "significance.py",
        settings=settings.of("significance"),
        cells=CELLS,
    output:
        significance="results/significance/cells.parquet",
    log:
        "logs/significance.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --cells {input.cells:q}"
        " --significance {output.significance:q}"
