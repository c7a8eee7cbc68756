# Training samples and their rewrites -> results/checkpoints/ -> results/table5.csv

TRAINING = STUDY.training


use rule verify as verify_training with:
    input:
        script=SCRIPTS / "verify.py",
        settings=settings.of("verify/{sample}"),
        rewrites=of_arms(REWRITE, TRAINING.arms),
        sources=lambda wildcards: by_models(wildcards.sample),
    output:
        verdicts=of_arms(VERDICT, TRAINING.arms),
        missing=rules.verify.output.missing,
    wildcard_constraints:
        sample="train-[^/]+",
    localrule: True


rule disjoint:
    """Make sure that a training sample shares no image with the study."""
    input:
        script=SCRIPTS / "disjoint.py",
        settings=settings.of("disjoint/{sample}"),
        training=rules.sample.output.sample,
        study=SAMPLE,
    output:
        checked="results/samples/{sample}.disjoint",
    log:
        "logs/disjoint/{sample}.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --training {input.training:q}"
        " --study {input.study:q} --checked {output.checked:q}"


rule train:
    """Fine-tune with LoRA. A job that was stopped goes on from its last saved step."""
    input:
        unpack(training_data),
        script=SCRIPTS / "train.py",
        settings=settings.of("train/{recipe}/{sampler}/{seed}"),
        base=rules.pin_model.output.pin.format(selected="{trained}"),
        # Another study sample is checked again, but is no reason to train again.
        disjoint=ancient(rules.disjoint.output.checked.format(sample=sample_of("{sampler}"))),
    output:
        checkpoint=directory(CHECKPOINT),
        pin="results/pins/checkpoints/{trained}/{recipe}/{sampler}/{seed}.json",
    log:
        "logs/train/{trained}/{recipe}/{sampler}/{seed}.log",
    conda:
        needs.train.env
    threads: needs.train.threads
    resources:
        **needs.train.resources(memory_factor=2),
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --rewrites {input.rewrites:q} --verdicts {input.verdicts:q}"
        " --base {input.base:q} --checkpoint {output.checkpoint:q} --pin {output.pin:q}"


rule training_cell:
    """One row of table 5, over its seeds."""
    input:
        unpack(compared),
        script=SCRIPTS / "training_cell.py",
        settings=settings.of("training_cell/{recipe}/{sampler}"),
        sample=SAMPLE,
        rewrites=of_arms(REWRITE, STUDY.arms, STUDY_SAMPLE),
        verdicts=of_arms(VERDICT, STUDY.arms, STUDY_SAMPLE),
        complete=VOTES_ARE_IN,
    output:
        cell="results/cells/table5/{trained}/{recipe}/{sampler}.parquet",
    log:
        "logs/training_cell/{trained}/{recipe}/{sampler}.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --sample {input.sample:q} --rewrites {input.rewrites:q} --verdicts {input.verdicts:q}"
        " --metrics {input.metrics:q} --controls {input.controls:q} --cell {output.cell:q}"


rule table5:
    """Does training on modified questions remove the drop?"""
    input:
        script=SCRIPTS / "table5.py",
        settings=settings.of("table5"),
        cells=[
            rules.training_cell.output.cell.format(trained=TRAINING.model, **row._asdict())
            for row in TRAINING.rows
        ],
    output:
        figures="results/analysis/table5.parquet",
        table=captioned(TABLE5),
    log:
        "logs/table5.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        "python {input.script:q} --log {log:q} --cells {input.cells:q}"
        " --figures {output.figures:q} --table {output.table:q}"
