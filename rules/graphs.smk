# Scene graphs -> rewrites that are true by construction, and a check on those of models


rule scenes:
    """Take the scene graph of each sampled image, and check it."""
    input:
        sample=ANY_SAMPLE,
    output:
        scenes=SCENES,
    conda:
        "../envs/data.yaml"
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        dataset=lambda job: DATASETS[source(job)],
        kind=lambda job: Part(registry.DATASETS, DATASETS[source(job)].kind),
        files=lambda job: Files("dataset.scene_graphs", graph_files(DATASETS[source(job)])),
    shell:
        script("scenes")


rule modifiable:
    """Keep the questions that a scene graph has a modifier for, so that no reply is wasted."""
    input:
        questions=QUESTIONS,
    output:
        kept=MODIFIABLE,
    conda:
        "../envs/data.yaml"
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        dataset=CONFIG.dataset,
        kind=Part(registry.DATASETS, CONFIG.dataset.kind),
        files=lambda job: Files("dataset.scene_graphs", graph_files(CONFIG.dataset)),
        kinds=[one for one in CONFIG.modifiers if one in registry.MODIFIERS],
    shell:
        script("modifiable")


if any(map(CONFIG.is_graph, CONFIG.generators)):

    rule rewrite_from_graph:
        """Add each kind of modifier from the facts of the image's scene graph."""
        input:
            sample=ANY_SAMPLE,
            scenes=SCENES,
        output:
            rewrites={
                one: REWRITE.format(sample="{sample}", generator=GRAPH, modifier=one)
                for one in CONFIG.modifiers
            },
        conda:
            "../envs/data.yaml"
        params:
            seed=CONFIG.seed,
            edits=edits,
            files=edited_files,
        shell:
            script("rewrite_from_graph")


rule check_by_graph:
    """Look up in the scene graph what other generators' modifiers claim."""
    input:
        sample=ANY_SAMPLE,
        scenes=SCENES,
        rewrites=lambda job: by_arm(REWRITE, looked_up(job.sample), job.sample),
    output:
        verdicts=GRAPH_CHECKS,
    conda:
        "../envs/data.yaml"
    shell:
        script("check_by_graph")


if STUDY.has("dose"):

    rule doses:
        """Add one to five modifiers to the same questions, and as many empty words."""
        input:
            sample=ANY_SAMPLE,
            scenes=SCENES,
        output:
            rewrites=by_arm(REWRITE, DOSE_ARMS, "{sample}"),
        conda:
            "../envs/data.yaml"
        params:
            seed=CONFIG.seed,
        shell:
            script("doses")

    rule dose:
        """Does each further modifier cost more, and more than as many empty words?"""
        input:
            sample=SAMPLE,
            rewrites=by_arm(REWRITE, DOSE_ARMS),
            verdicts=by_arm(VERDICT, DOSE_ARMS),
            metrics=METRICS,
            complete=VOTES_ARE_IN,
        output:
            tables=[DOSE, "results/dose.csv"],
        shell:
            script("dose")


if STUDY.has("needed"):

    rule needed_questions:
        """Write pairs of questions in which the modifier decides the answer."""
        input:
            sample=SAMPLE,
            scenes=SCENES.format(sample=STUDY_SAMPLE),
        output:
            questions=NEEDED_QUESTIONS,
        conda:
            "../envs/data.yaml"
        params:
            seed=CONFIG.seed,
        shell:
            script("needed_questions")

    rule answer_needed:
        """One model answers those pairs."""
        input:
            questions=NEEDED_QUESTIONS,
        output:
            predictions=NEEDED_REPLIES,
            usage="results/usage/answer_needed/{model}.json",
        wildcard_constraints:
            model=any_of([*STUDY.models, *TRAINING.variants]),
        params:
            model=Ask(wildcard="model", ignoring=("rewrite",), has_retries=False),
        shell:
            script("answer_needed")

    rule needed:
        """How often does each model get both questions of a pair right?"""
        input:
            questions=NEEDED_QUESTIONS,
            predictions={
                STUDY.labels[one]: NEEDED_REPLIES.format(model=one) for one in STUDY.models
            },
        output:
            tables=[NEEDED, "results/needed.csv"],
        params:
            scoring=CONFIG.scoring,
        shell:
            script("needed")
