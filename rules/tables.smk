# Cells -> the CSV tables and results/summary.txt


rule tables:
    """Arrange the cells as the paper's tables 1 and 2, and list them with their statistics."""
    input:
        script=SCRIPTS / "tables.py",
        settings=settings.of("tables"),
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
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --significance {input.significance:q}"
        " --table1 {output.table1:q} --table2 {output.table2:q} --table3 {output.table3:q}"
        " --table6 {output.table6:q} --subsets {output.subsets:q}"


rule attrition:
    """Count where every sampled question went."""
    input:
        script=SCRIPTS / "attrition.py",
        settings=settings.of("attrition"),
        sample=SAMPLE,
        rewrites=REWRITES,
        verdicts=VERDICTS,
        metrics=METRICS,
    output:
        figures="results/analysis/attrition.parquet",
        table="results/attrition.csv",
    log:
        "logs/attrition.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --rewrites {input.rewrites:q} --verdicts {input.verdicts:q}"
        " --metrics {input.metrics:q} --figures {output.figures:q} --table {output.table:q}"


rule agreement:
    """Compare the judge with the second one. Without a second, the table has no rows."""
    input:
        script=SCRIPTS / "agreement.py",
        settings=settings.of("agreement"),
        metrics=METRICS,
    output:
        table="results/judge_agreement.csv",
    log:
        "logs/agreement.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --metrics {input.metrics:q} --table {output.table:q}"


rule summary:
    """Write the text that a finished run prints."""
    input:
        script=SCRIPTS / "summary.py",
        settings=settings.of("summary"),
        significance=rules.significance.output.significance,
        sample=SAMPLE,
        rewrites=REWRITES,
        metrics=METRICS,
        verifiers=rules.verifiers.output.figures,
    output:
        text=launch.SUMMARY,
    log:
        "logs/summary.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --significance {input.significance:q} --sample {input.sample:q}"
        " --rewrites {input.rewrites:q} --metrics {input.metrics:q}"
        " --verifiers {input.verifiers:q} --text {output.text:q}"
