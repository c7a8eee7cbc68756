# Names of models -> results/pins/: the exact revision that every job of the study uses


JUDGES = [
    Ask(name, ignoring=("answer", "rewrite"), is_pinned=False) for name in CONFIG.judge_models
]
JUDGE_ENV = "../envs/text.yaml" if CONFIG.judge.kind == "embedding" else "../envs/tables.yaml"
TEXT_ENV = "../envs/text.yaml" if CONFIG.text_model else "../envs/analysis.yaml"


def selected(job):
    return CONFIG.models[STUDY.labels[job.selected]]


def pinned_keys(job):
    """Only what decides the weights, so that no other change fetches them again."""
    keys = {"backend", "id", "revision", "base_url", "token_env"}
    return selected(job).model_dump(mode="json", include=keys)


def judges(job):
    """The first judge's settings, and the second's if there is one."""
    judge = CONFIG.judge
    if judge.kind != "llm":
        return [judge]
    text = template("judge", judge.template, "judge.template")
    return [
        {"kind": judge.kind, "attempts": judge.attempts, "template": text}
        | {"model": model_settings(ask.label, CONFIG.models[ask.label], *ask.ignoring)}
        for ask in JUDGES
    ]


def judge_files(job):
    ids = [CONFIG.models[name].id for name in CONFIG.judge_models]
    ids += [CONFIG.judge.id] if CONFIG.judge.kind == "embedding" else []
    return Files("judge", [path for one in ids for path in PLAN.weights(one).paths])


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
        files=lambda job: PLAN.weights(selected(job).id),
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
