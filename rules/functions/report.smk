def shows_table5():
    """Once it is asked for, however that is spelled, or for as long as it is current."""
    if BUNDLE:
        return TABLE5 in BUNDLE.tables
    spelling = r"table5|results/(analysis/|typeset/)?table5\.\w+"
    if any(re.fullmatch(spelling, target) for target in RUN.targets.values()):
        return not TRAINING.obstacle
    with suppress(FloutError):  # A study that never asks for it need not have its data.
        built = [TABLE5, *map(checkpoint_of, TRAINING.checkpoints.values())]
        return not RUN.is_cluster_job and all(map(PLAN.is_built, built))
    return False


def steps_that_ask(with_training):
    """All whose replies the report rests on, less the checkpoints'. The estimate counts these."""
    ends = [rules.summary.output.text, rules.maxims.output.maxims]
    ends += [TRIAL_OUTCOMES.format(model=one) for one in STUDY.trials]
    if with_training and any(map(TRAINING.arms_of, CONFIG.train.recipes)):
        ends += [rules.verify.output.missing.format(sample=one) for one in TRAINING.samples]
    steps = [step for step in PLAN.upstream(ends) if step.models]
    # A reply that several steps use counts for the first, so the study's own steps come first.
    order = list(PLAN.rules)
    return sorted(
        steps,
        key=lambda step: (
            step.wildcards.get("sample", STUDY_SAMPLE) != STUDY_SAMPLE,
            step.rule.name == "answer_trials" or step.wildcards.get("model") in STUDY.trials,
            order.index(step.rule.name),
        ),
    )


def usage_files(job):
    if BUNDLE:
        return Keyed(CONFIG.usage)
    return Keyed({step.name: step.outputs["usage"] for step in steps_that_ask(TRAINED)})


def shown_config(job):
    """A report is passed around, so it holds no completion code, rater's id or unused model."""
    private = {"verification": {"page", "exclude"}, "cluster": True, "budget_usd": True}
    shown = CONFIG.model_dump(mode="json", exclude=private | ({} if TRAINED else {"train": True}))
    if TRAINED:
        shown["train"]["dataset"] = TRAINING.dataset.model_dump(mode="json")
    names = [*PINNED.values(), *CONFIG.judge_models]
    models = {one: model_settings(one, CONFIG.models[one], "project")["config"] for one in names}
    return shown | {"models": models}


def shown_arms(job):
    parts = STUDY.further | {arm: arm.modifier for arm in STUDY.controls}
    return [
        dict(zip(Arm._fields, STUDY.label(arm)))
        | {"part": parts.get(arm, ""), "checks": STUDY.perturbation(arm).checks}
        for arm in (*STUDY.arms, *STUDY.further, *STUDY.controls)
    ]


def prompts(job):
    """By rule and by the model that it asks, the templates that it sends."""
    if BUNDLE:
        return CONFIG.prompts
    found = {}
    for step in steps_that_ask(TRAINED):
        own = judges(job)[0] if step.rule.name == "judge" else step.params
        sent = {"": own["template"]} if own.get("template") else own.get("templates", {})
        found.setdefault(step.kind, {}).update(dict.fromkeys(step.models.values(), sent))
    return found


def data_files(job):
    if BUNDLE:
        return BUNDLE.data_files
    reading = PLAN.producer(rules.dataset.output.warnings.format(source=STUDY_SAMPLE))
    return reading.own_settings["files"]


TRAINED = rules.table5.output.figures if shows_table5() else NOTHING
POOL = rules.sample.output.pool.format(sample=STUDY_SAMPLE)
REMEDIES = remedy_results()
PINNED = STUDY.pinned if TRAINED else STUDY.asked
FIGURES = ["profile", "attrition"]
FIGURES += ["heat_closed", "heat_open", "forest", "true_answers", "clusters"] if STUDY.arms else []
FIGURES += ["dose"] if DOSE else []
FIGURES += ["remedies"] if REMEDIES else []
TYPESET = ["profile", "consistency", "mechanisms"]
TYPESET += ["profile_versus"] if len(STUDY.models) > 1 else []
TYPESET += ["listening"] if any(way.role == "help" for way in STUDY.ways.values()) else []
TYPESET += ["remedies", "remedies_summary"] if REMEDIES else []
TYPESET += ["headline", "versus", "table1", "table2", "table3", "table4"] if STUDY.arms else []
TYPESET += ["table5"] if TRAINED else []
TYPESET += ["table6"] if STUDY.arms or STUDY.controls else []
TYPESET += ["table7"] if STUDY.of_table7 else []
TYPESET += [name for name in ("dose", "needed") if STUDY.has(name)]
