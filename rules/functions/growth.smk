GROWING_MODELS = [
    Ask(label, is_pinned=False)
    for label in dict.fromkeys([*STUDY.asked.values(), *CONFIG.judge_models])
]
DROPS = HEADLINE if STUDY.arms else PROFILE.paths["drops"]
WATCHED = rules.outcomes.output.outcomes if LOOKED else DROPS
GATED = [arm for arm, way in STUDY.ways.items() if LOOKED and way.role == "test"]


def steps_of_growth():
    """From the sample to the table that is watched, and all else that asks a model about the sample.

    So whichever size is the last, the study needs no further call.
    """
    later = PLAN.between(SAMPLE, [SUMMARY, rules.maxims.output.maxims])
    return PLAN.between(SAMPLE, [WATCHED, *(one.outputs["usage"] for one in later if one.models)])


def inputs_of_growth(job):
    steps = steps_of_growth()
    own = {GROWN or LOOKED, *(path for step in steps for path in leaves(step.outputs))}
    return sorted({str(path) for step in steps for path in step.reads} - own)


def foreseen():
    """The gated arms that no model writes, so that their wordings are known for the full sample."""
    return {
        arm: path
        for arm, path in by_arm(REWRITE, GATED).paths.items()
        if not any(step.models for step in PLAN.between(SAMPLE, path))
    }


def as_text(steps):
    """So that their settings reach the script as they would reach their own."""
    return json.dumps(
        [{"script": one.rule.script.name, "settings": one.own_settings} for one in steps]
    )
