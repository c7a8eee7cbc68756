from flout.config.adapters import base_folder

JUDGES = [
    Ask(name, ignoring=("answer", "rewrite"), is_pinned=False) for name in CONFIG.judge_models
]
JUDGE_ENV = "../envs/text.yaml" if CONFIG.judge.kind == "embedding" else "../envs/tables.yaml"
TEXT_ENV = "../envs/text.yaml" if CONFIG.text_model else "../envs/analysis.yaml"


def selected(job):
    return CONFIG.models[STUDY.labels[job.selected]]


def weights_of(model_id):
    """The files of a model in a folder; for an adapter, those of a base in a folder too."""
    directory = PLAN.workspace.directory
    base = base_folder(directory / model_id, directory)
    folders = [model_id, str(base)] if base else [model_id]
    return Files(model_id, [path for one in folders for path in PLAN.weights(one).paths])


def pinned_keys(job):
    """Only what decides the weights and their traits, so that no other change pins them again."""
    keys = {"backend", "id", "revision", "base_url", "token_env"}
    keys |= {"image_processor", "image_processor_kwargs", "chat_template_kwargs"}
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
    return Files("judge", [path for one in ids for path in weights_of(one).paths])
