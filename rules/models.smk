# Names of models -> results/pins/: the exact revision that every job of the study uses


include: "functions/models.smk"


rule pin_model:
    """Fetch a model's weights and record their revision."""
    output:
        pin=MODEL_PIN,
    conda:
        Needs(STUDY, lambda job: [STUDY.labels[job.selected]]).env
    resources:
        runtime=120,
    params:
        model=pinned_keys,
        files=lambda job: weights_of(selected(job).id),
        backend=lambda job: backend_parts(STUDY, STUDY.labels[job.selected]),
    shell:
        script("pin_model")


rule pin_judge:
    """Fetch what the judge needs and record its revision."""
    output:
        pin="results/pins/judge.json",
    conda:
        Needs(STUDY, lambda job: CONFIG.judge_models, JUDGE_ENV).env
    resources:
        runtime=60,
    params:
        kind=Part(registry.JUDGES, CONFIG.judge.kind),
        judges=judges,
        files=judge_files,
        backends=[backend_parts(STUDY, name) for name in CONFIG.judge_models],
    shell:
        script("pin_judge")


rule pin_text_model:
    """Fetch the model that embeds added texts, and record its revision."""
    output:
        pin="results/pins/text_model.json",
    conda:
        TEXT_ENV
    params:
        model=CONFIG.text_model,
        files=lambda job: CONFIG.text_model and PLAN.weights(CONFIG.text_model.id),
    shell:
        script("pin_text_model")
