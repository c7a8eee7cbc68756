# Scene graphs -> rewrites that are true by construction, and a check on those of models


rule scenes:
    """Take the scene graph of each sampled image, and check it."""
    input:
        settings=step("scenes", Stage.READING),
        sample=ANY_SAMPLE,
    output:
        scenes=SCENES,
    log:
        "logs/scenes/{sample}.log",
    localrule: True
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
        settings=step("modifiable", Stage.READING),
        questions=QUESTIONS,
    output:
        kept=MODIFIABLE,
    log:
        "logs/modifiable.log",
    localrule: True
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
            settings=step("rewrite_from_graph", Stage.REWRITING),
            sample=ANY_SAMPLE,
            scenes=SCENES,
        output:
            rewrites=Keyed(
                {
                    one: REWRITE.format(sample="{sample}", generator=GRAPH, modifier=one)
                    for one in CONFIG.modifiers
                }
            ),
        log:
            "logs/rewrite_from_graph/{sample}.log",
        localrule: True
        conda:
            "../envs/data.yaml"
        resources:
            **LIGHT,
        params:
            seed=CONFIG.seed,
            edits=edits,
            files=edited_files,
        shell:
            script("rewrite_from_graph")


rule check_by_graph:
    """Look up in the scene graph what other generators' modifiers claim."""
    input:
        settings=step("check_by_graph", Stage.VERIFYING),
        sample=ANY_SAMPLE,
        scenes=SCENES,
        rewrites=lambda job: by_arm(REWRITE, looked_up(job.sample), job.sample),
    output:
        verdicts=GRAPH_CHECKS,
    log:
        "logs/check_by_graph/{sample}.log",
    localrule: True
    conda:
        "../envs/data.yaml"
    resources:
        **LIGHT,
    shell:
        script("check_by_graph")


if STUDY.has("dose"):

    rule doses:
        """Add one to five modifiers to the same questions, and as many empty words."""
        input:
            settings=step("doses", Stage.REWRITING),
            sample=ANY_SAMPLE,
            scenes=SCENES,
        output:
            rewrites=by_arm(REWRITE, DOSE_ARMS, "{sample}"),
        log:
            "logs/doses/{sample}.log",
        localrule: True
        conda:
            "../envs/data.yaml"
        resources:
            **LIGHT,
        params:
            seed=CONFIG.seed,
        shell:
            script("doses")

    rule dose:
        """Does each further modifier cost more, and more than as many empty words?"""
        input:
            settings=step("dose", Stage.ANALYSING),
            looks=LOOKED,
            sample=SAMPLE,
            rewrites=by_arm(REWRITE, DOSE_ARMS),
            verdicts=by_arm(VERDICT, DOSE_ARMS),
            metrics=METRICS,
            complete=VOTES_ARE_IN,
        output:
            tables=[DOSE, "results/dose.csv"],
        log:
            "logs/dose.log",
        localrule: True
        conda:
            "../envs/tables.yaml"
        resources:
            **LIGHT,
        shell:
            script("dose")


if STUDY.has("needed"):

    rule needed_questions:
        """Write pairs of questions in which the modifier decides the answer."""
        input:
            settings=step("needed_questions", Stage.REWRITING),
            sample=SAMPLE,
            scenes=SCENES.format(sample=STUDY_SAMPLE),
        output:
            questions=NEEDED_QUESTIONS,
        log:
            "logs/needed_questions.log",
        localrule: True
        conda:
            "../envs/data.yaml"
        resources:
            **LIGHT,
        params:
            seed=CONFIG.seed,
        shell:
            script("needed_questions")

    rule answer_needed:
        """One model answers those pairs."""
        input:
            settings=step("answer_needed", Stage.ANSWERING),
            questions=NEEDED_QUESTIONS,
            model_pin=needs(ANSWERER).pins,
        output:
            predictions=NEEDED_REPLIES,
            usage="results/usage/answer_needed/{model}.json",
        log:
            "logs/answer_needed/{model}.log",
        wildcard_constraints:
            model=any_of([*STUDY.models, *TRAINING.variants]),
        conda:
            needs(ANSWERER).env
        threads: needs(ANSWERER).threads
        resources:
            **needs(ANSWERER).resources(),
        params:
            model=ANSWERER,
        shell:
            script("answer_needed")

    rule needed:
        """How often does each model get both questions of a pair right?"""
        input:
            settings=step("needed", Stage.ANALYSING),
            looks=LOOKED,
            questions=NEEDED_QUESTIONS,
            predictions=Keyed(
                {STUDY.labels[one]: NEEDED_REPLIES.format(model=one) for one in STUDY.models}
            ),
        output:
            tables=[NEEDED, "results/needed.csv"],
        log:
            "logs/needed.log",
        localrule: True
        conda:
            "../envs/tables.yaml"
        resources:
            **LIGHT,
        params:
            scoring=CONFIG.scoring,
        shell:
            script("needed")
