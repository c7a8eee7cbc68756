# Training samples and their wordings -> results/checkpoints/ -> results/table5.csv


include: "functions/training.smk"


rule verify_training:
    """Give each rewrite of a training sample a verdict."""
    input:
        settings=step("verify_training", Stage.VERIFYING),
        sample=ANY_SAMPLE,
        rewrites=by_arm(REWRITE, TRAINING.arms, "{sample}"),
        by_models=lambda job: by_models(job.sample),
        by_people=NOTHING,
        by_graph=lambda job: graph_checks(job.sample),
    output:
        missing="results/verification/{sample}/missing.txt",
        verdicts=by_arm(VERDICT, TRAINING.arms, "{sample}"),
    log:
        "logs/verify_training/{sample}.log",
    wildcard_constraints:
        sample="train-[^/]+",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    params:
        verification={"by": "model" if TRAINING.verifiers else "none"},
        unchecked=[*unchecked(TRAINING.arms), *true_by_graph(TRAINING.arms)],
        true_by_graph=true_by_graph(TRAINING.arms),
        further=[],
        reviewed={},
    shell:
        script("verify")


rule training_ways:
    """Put a training sample in the ways of asking, with frames that no study has."""
    input:
        settings=step("training_ways", Stage.REWRITING),
        sample=ANY_SAMPLE,
        scenes=lambda job: SCENES if has_scene_graphs(TRAINING.dataset) else NOTHING,
    output:
        wordings=TRAINING_WORDINGS,
    log:
        "logs/training_ways/{sample}.log",
    wildcard_constraints:
        sample="train-[^/]+",
    localrule: True
    conda:
        "../envs/data.yaml"
    resources:
        **LIGHT,
    params:
        parts=[Part(registry.PERTURBATIONS, one) for one in TRAINING.ways.parts],
        checks=TRAINING.ways.checks,
        seed=CONFIG.seed,
    shell:
        script("training_ways")


rule disjoint:
    """Make sure that a training sample shares no image with the study."""
    input:
        settings=step("disjoint", Stage.READING),
        training=ANY_SAMPLE,
        study=SAMPLE,
    output:
        checked=DISJOINT,
    log:
        "logs/disjoint/{sample}.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    shell:
        script("disjoint")


rule train:
    """Fine-tune with LoRA. A job that was stopped goes on from its last saved step."""
    input:
        settings=step("train", Stage.TRAINING),
        sample=ANY_SAMPLE.format(sample=sample_of("{sampler}")),
        rewrites=trained_on(REWRITE),
        verdicts=trained_on(VERDICT),
        wordings=training_wordings,
        # Another study sample is checked again, but is no reason to train again.
        disjoint=ancient(DISJOINT.format(sample=sample_of("{sampler}"))),
        model_pin=needs(TRAINEE).pins,
    output:
        checkpoint=directory(CHECKPOINT),
        pin=CHECKPOINT_PIN,
    log:
        "logs/train/{trained}/{recipe}/{sampler}/{seed}.log",
    conda:
        needs(TRAINEE).env
    threads: needs(TRAINEE).threads
    resources:
        **needs(TRAINEE).resources(memory_factor=2),
    params:
        model=TRAINEE,
        lora=CONFIG.train.model_dump(include=set(Lora.model_fields)),
        trust=lambda job: CONFIG.train.trust if job.recipe == WAYS else None,
    shell:
        script("train")


rule training_cell:
    """One recipe and sampler in each part of table 5, over its seeds."""
    input:
        settings=step("training_cell", Stage.ANALYSING),
        sample=SAMPLE,
        rewrites=by_arm(REWRITE, STUDY.arms),
        verdicts=by_arm(VERDICT, STUDY.arms),
        metrics=metrics_of(TRAINING.variants_of),
        controls=metrics_of(TRAINING.controls_of),
        outcomes=outcomes_of(TRAINING.variants_of),
        control_outcomes=outcomes_of(TRAINING.controls_of),
        needed_questions=NEEDED_QUESTIONS,
        needed=needed_replies,
        disjoint=disjoint,
        complete=VOTES_ARE_IN,
    output:
        cell="results/cells/table5/{trained}/{recipe}/{sampler}.parquet",
    log:
        "logs/training_cell/{trained}/{recipe}/{sampler}.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    params:
        label=lambda job: CONFIG.train.model,
        held_out=lambda job: TRAINING.held_out,
        ways=lambda job: TRAINING.ways.names,
        held_out_way=lambda job: TRAINING.ways.held_out,
        scoring=CONFIG.scoring,
    shell:
        script("training_cell")


rule table5:
    """Does training on modifiers, or on the ways of asking, remove the drop?"""
    input:
        settings=step("table5", Stage.ANALYSING),
        looks=LOOKED,
        cells=rows_of_table5,
    output:
        figures="results/analysis/table5.parquet",
        table=captioned(TABLE5),
    log:
        "logs/table5.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        **LIGHT,
    shell:
        script("table5")
